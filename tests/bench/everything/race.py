"""Times a command and then its peer, for race.js. The peer's start-up and imports are over by then."""

import json
import math
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
import traceback
import warnings
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[2] / folder) for folder in ("bench", "peers")]

MOST_RUNS, ENOUGH_SECONDS = 10, 0.2
ENOUGH_FOR_ONE = 0.8  # a shorter first run owes too much to cold caches
BY_PROCESSOR = os.environ.get("CLOCK") == "processor"
PATIENCE = float(os.environ.get("PATIENCE", 3))
LEAST_WAIT = 0.3  # seconds, times PATIENCE
GLANCE = 0.05  # seconds between looks at the clock


class Stopped(BaseException):
    """Not an Exception, which libraries catch."""


def clock():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime if BY_PROCESSOR else time.perf_counter()


def best(job, limit=math.inf):
    """Each run finds the folder `out` empty."""

    def glance(*_):
        if clock() - began > limit:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise Stopped

    signal.signal(signal.SIGALRM, glance)
    times, value = [], None
    while len(times) < MOST_RUNS and sum(times) < (ENOUGH_SECONDS if times[1:] else ENOUGH_FOR_ONE):
        shutil.rmtree("out", ignore_errors=True)
        os.mkdir("out")
        began = clock()
        try:
            signal.setitimer(signal.ITIMER_REAL, GLANCE, GLANCE)
            value = job()
            signal.setitimer(signal.ITIMER_REAL, 0)
        except Stopped:
            return {"seconds": min(times + [clock() - began]), "stopped": not times, "value": value}
        times.append(clock() - began)
    return {"seconds": min(times), "stopped": False, "value": value}


def run(*command):
    """Also the job for a baseline that is itself a command."""
    ended = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if ended.returncode:
        raise RuntimeError(f"{' '.join(command)}: {ended.stderr}")


def race(asked, named):
    """A peer whose figure is to be checked is never stopped."""
    os.chdir(asked["cwd"])
    os.environ.update(asked["env"])
    try:
        ours = best(lambda: run(*asked["command"]))["seconds"]
        job, *arguments = asked["job"]
        limit = math.inf if asked["checked"] else PATIENCE * max(ours, LEAST_WAIT)
        return {"ours": ours, **best(lambda: named[job](*arguments), limit)}
    except Exception:
        signal.setitimer(signal.ITIMER_REAL, 0)
        return {"error": traceback.format_exc()}
    finally:
        shutil.rmtree("out", ignore_errors=True)


def serve(*jobs):
    """A job that returns a number has it checked against Tercet's."""
    warnings.simplefilter("ignore")
    named = {job.__name__: job for job in (run, *jobs)}
    for line in sys.stdin:
        asked = json.loads(line)
        reply = race(asked, named)
        if not asked["checked"]:
            reply.pop("value", None)  # it may be NaN, which JSON lacks
        print(json.dumps(reply, default=float), flush=True)
