"""The jobs of judgments.part.js. Where no library does all that a command does, the peer does less."""

import itertools

import choix
import numpy as np
import pandas as pd
from cblearn.embedding import CKL, STE
from race import serve
from scipy import optimize, spatial, special, stats
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.spatial.distance import pdist, squareform

TRIPLET = ["head", "winner", "loser"]
random = np.random.default_rng(1)


def kept():
    table = pd.read_csv("triplets.csv")
    return table[table.groupby("participant").rt_ms.transform("mean") >= 1500]


def numbered(table, columns=TRIPLET):
    codes, items = pd.factorize(table[columns].to_numpy().ravel())
    return codes.reshape(len(table), -1), items


def numbered_as(items, table):
    return np.column_stack([items.get_indexer(table[column]) for column in TRIPLET])


def by_person():
    table = kept()
    return *numbered(table), pd.factorize(table.participant)[0]


def embed(rows, items, model=CKL, dims=3):
    return model(dims, random_state=1).fit_transform(rows, n_objects=len(items))


def hits(points, rows):
    head, winner, loser = (points[column] for column in rows.T)
    return ((head - winner) ** 2).sum(1) < ((head - loser) ** 2).sum(1)


def convert():
    pd.read_csv("triplets.csv").assign(role="train").to_csv("out/plain.csv", index=False)


def inspect():
    table = pd.read_csv("triplets.csv")
    return len(set().union(*(table[column].unique() for column in TRIPLET)))


def upper_bound(right, rows):
    """Of the 95% interval of the accuracy, which counts questions."""
    size = rows.max() + 1
    question = pd.factorize((rows[:, 0] * size + rows[:, 1:].min(1)) * size + rows[:, 1:].max(1))[0]
    excess = np.bincount(question, right - right.mean())
    count = len(excess)
    return right.mean() + stats.t.ppf(0.975, count - 1) * np.sqrt(count / (count - 1) * excess @ excess) / len(rows)


def score():
    points = pd.read_csv("truth.csv", index_col="item")
    rows = numbered_as(points.index, kept())
    return upper_bound(hits(points.to_numpy(), rows), rows)


def fit_to_others(rows, items, people, folds, most=None):
    right = np.empty(len(rows))
    for fold in range(folds):
        held = people % folds == fold
        right[held] = hits(embed(rows[~held][:most], items), rows[held])
    pd.Series(right).groupby(people).mean().to_csv("out/people.csv")


def screen():
    """Like Tercet, it makes do with two folds and a sample of a large study."""
    rows, items, people = by_person()
    fit_to_others(rows, items, people, *((2, 250_000) if len(rows) > 500_000 else (5,)))


def screen_pairs():
    pd.read_csv("pairs.csv").groupby("participant").rt_ms.agg(["size", "mean"]).to_csv("out/people.csv")


def scale(pairs, count):
    """Bradley-Terry scores by choix's fastest method, and their standard errors."""
    wins = np.bincount(pairs[:, 0] * count + pairs[:, 1], minlength=count**2).reshape(count, count).astype(float)
    scores = choix.ilsr_pairwise_dense(wins, alpha=1e-3, tol=1e-6)
    chance = special.expit(scores[:, None] - scores)
    weights = (wins + wins.T) * chance * chance.T
    return scores, np.sqrt(np.linalg.inv(np.diag(weights.sum(1)) - weights + 1 / count).diagonal() - 1 / count)


def rank():
    pairs, items = numbered(pd.read_csv("pairs.csv"), ["winner", "loser"])
    scores, errors = scale(pairs, len(items))
    share = np.bincount(pairs[:, 0], minlength=len(items)) / np.bincount(pairs.ravel())
    pd.DataFrame({"quality_rank": share, "score": scores, "se": errors}, items).to_csv("out/quality.csv")


def reliability_curve():
    pairs, items = numbered(pd.read_csv("pairs.csv"), ["winner", "loser"])
    scales = [scale(pairs[: len(pairs) >> halvings], len(items)) for halvings in range(4)]
    return [scores.var() / (scores.var() + (errors**2).mean()) for scores, errors in scales]


def fit():
    rows, items, people = by_person()
    points = embed(rows, items)
    pd.DataFrame(points, items).to_csv("out/map.csv")
    return hits(points, rows).mean()


def choose():
    rows, items, _ = by_person()
    folds = np.arange(len(rows)) % 5

    def accuracy(setting):
        return sum(hits(embed(rows[folds != k], items, *setting), rows[folds == k]).sum() for k in range(5))

    best = max(itertools.product((CKL, STE), (2, 3, 4)), key=accuracy)
    pd.DataFrame(embed(rows, items, *best), items).to_csv("out/map.csv")


def resampled(people):
    """Row numbers, with each person's taken as often as they are drawn."""
    count = people.max() + 1
    return np.repeat(np.arange(len(people)), random.multinomial(count, np.full(count, 1 / count))[people])


def ellipses():
    rows, items, people = by_person()
    whole = embed(rows, items)
    maps = [spatial.procrustes(whole, embed(rows[resampled(people)], items))[1] for _ in range(200)]
    pd.DataFrame(np.std(maps, axis=0), items).to_csv("out/ellipses.csv")


def split_half():
    rows, items, people = by_person()
    halves = (random.permutation(people.max() + 1)[people] % 2 == 0 for _ in range(10))
    return [np.corrcoef(pdist(embed(rows[half], items)), pdist(embed(rows[~half], items)))[0, 1] for half in halves]


def learning_curve(most=None):
    rows, items, _ = by_person()
    rows = rows[:most]
    folds = np.arange(len(rows)) % 5
    return [
        hits(embed(rows[(folds != k) & (random.random(len(rows)) < share)], items), rows[folds == k]).mean()
        for share in (1 / 32, 1 / 16, 1 / 8, 0.25, 0.5, 0.75, 1)
        for k in range(5)
    ]


def forecast():
    """Like Tercet, it takes a sample of a large study."""
    return learning_curve(100_000)


def participants():
    fit_to_others(*by_person(), folds=10)


def spose(dims=5, penalty=0.001):
    rows, items = numbered(pd.read_csv("odd.csv"), ["kept_1", "kept_2", "odd"])
    pairs = list(itertools.combinations(rows.T, 2))

    def objective(flat):
        points = flat.reshape(-1, dims)
        logs = special.log_softmax([np.einsum("ij,ij->i", points[a], points[b]) for a, b in pairs], axis=0)
        slopes = (np.exp(logs) - [[1], [0], [0]]) / len(rows)
        size = len(items)
        pulls = sum(np.bincount(a * size + b, slope, size**2) for (a, b), slope in zip(pairs, slopes)).reshape(size, -1)
        return penalty * flat.sum() / size - logs[0].mean(), (pulls @ points + pulls.T @ points).ravel() + penalty / size

    start = random.random(len(items) * dims)
    found = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", bounds=optimize.Bounds(0, np.inf))
    pd.DataFrame(found.x.reshape(-1, dims), items).to_csv("out/map.csv")


def contrast():
    table = kept()
    (rows, items), people = numbered(table), pd.factorize(table.participant)[0]
    real = (table.condition == "use").groupby(people).first().to_numpy()
    groups = (labels[people] for labels in [real, *(random.permutation(real) for _ in range(99))])
    return [spatial.procrustes(embed(rows[group], items), embed(rows[~group], items))[2] for group in groups]


def samplers():
    table = kept()
    (rows, items), people = numbered(table), pd.factorize(table.participant)[0]
    test = (table.role == "test").to_numpy()
    enough = min(20 * 3 * len(items), 50_000)
    arms = [np.flatnonzero(~test & (table.sampler == name).to_numpy())[:enough] for name in ("adaptive", "random")]
    fitted = arms + [arm[resampled(people[arm])] for _ in range(12) for arm in arms]
    return [hits(embed(rows[arm], items), rows[test]).mean() for arm in fitted]


def plan(items):
    """Like Tercet, it simulates a miniature of a large study."""
    accuracies = []
    for _ in range(8):
        points = random.normal(size=(items, 2))
        rows = random.random((20_000, items)).argpartition(3, axis=1)[:, :3]
        swapped = hits(points, rows) == (random.random(len(rows)) < 0.28)
        rows[swapped] = rows[swapped][:, [0, 2, 1]]
        accuracies.append([hits(embed(rows[:size], points, dims=2), rows[-4000:]).mean() for size in 500 << np.arange(6)])
    return accuracies


def centred(x):
    return x - x.mean(axis=0)


def explain(model, human, permutations):
    """The Procrustes r² of a regression on three components and their products, and its p."""
    gram = LinearOperator(model.shape, lambda v: model @ centred(model @ v), dtype=float)
    components = centred(eigsh(gram, 3, which="LA", tol=1e-10)[1])
    terms = [term for size in range(4) for term in itertools.combinations(range(3), size)]
    basis = np.linalg.qr(np.column_stack([components[:, term].prod(axis=1) for term in terms]))[0].T
    orders = [np.arange(len(human)), *(random.permutation(len(human)) for _ in range(permutations))]
    r2 = np.array([((basis @ human[order]) ** 2).sum() for order in orders]) / (human**2).sum()
    return r2[0], (r2 >= r2[0]).mean()


def mantel(a, b, permutations):
    orders = (random.permutation(len(a)) for _ in range(permutations))
    observed = np.vdot(a, b)
    beaten = sum(np.vdot(a.take(order, axis=0).take(order, axis=1), b) >= observed for order in orders)
    return np.corrcoef(squareform(a, checks=False), squareform(b, checks=False))[0, 1], beaten / (permutations + 1)


def overlap(a, b):
    nearest = np.where(np.eye(len(a), dtype=bool), np.inf, a).argmin(axis=1)
    return ((b < b[np.arange(len(a)), nearest, None]).sum(axis=1) <= 10).mean()


def compare(permutations=999):
    embedding = pd.read_csv("truth.csv", index_col="item")
    human, rows = centred(embedding.to_numpy()), numbered_as(embedding.index, kept())
    spaces, results = [squareform(pdist(human))], []
    for name in ("model1.csv", "model2.csv"):
        features = pd.read_csv(name, index_col="item").loc[embedding.index].to_numpy()
        unit = features / np.linalg.norm(features, axis=1, keepdims=True)
        model = 1 - unit @ unit.T
        right = model[rows[:, 0], rows[:, 1]] < model[rows[:, 0], rows[:, 2]]
        results.append((*explain(model, human, permutations), upper_bound(right, rows)))
        spaces.append(model)
    pairs = [(*mantel(a, b, permutations), overlap(a, b), overlap(b, a)) for a, b in itertools.combinations(spaces, 2)]
    pd.DataFrame(results).to_csv("out/models.csv")
    pd.DataFrame(pairs).to_csv("out/distances.csv")
    return results[0][0]


serve(
    *(convert, inspect, score, screen, screen_pairs, rank, reliability_curve, fit, choose, ellipses, split_half),
    *(learning_curve, forecast, participants, spose, contrast, samplers, plan, compare),
)
