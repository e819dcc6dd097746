"""pandas and statsmodels on the tables of tests/support/children.js, from within their folder.

Reads a JSON job on standard input. `formula` is in patsy's spelling, and `folds` has a list for each repeat.
"""
import json
import sys
import warnings

import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats import inter_rater

warnings.simplefilter("ignore")


def joined():
    table = pd.read_csv("drawings.csv").merge(pd.read_csv("children.csv"), on="child", how="left")
    for prefix, name in [("h", "human.csv"), ("m", "machine.csv")]:
        space = pd.read_csv(name).rename(columns={"x": f"{prefix}_x", "y": f"{prefix}_y"})
        space["item"] = space["item"].str.replace(r"^art/|\.png$", "", regex=True)
        table = table.merge(space, on="item", how="left")
    return table.assign(male=table.gender.map({"female": 0, "male": 1}))


def fit(y, x, job):
    if job.get("logistic"):
        return sm.Logit(y, x).fit(disp=0, tol=1e-8 if job.get("timed") else 1e-11)
    return sm.OLS(y, x).fit()


def auc(y, score):
    ones, zeros = y.sum(), (1 - y).sum()
    return (stats.rankdata(score)[y == 1].sum() - ones * (ones + 1) / 2) / (ones * zeros) if ones and zeros else np.nan


def design(formula, table):
    y, x = patsy.dmatrices(formula, table)
    return np.asarray(y)[:, 0], np.asarray(x), x.design_info


def held_out(y, folds, predict, job):
    splits = [np.array(repeat) == fold for repeat in folds for fold in set(repeat)]
    if job.get("logistic"):
        return np.nanmean([auc(y[held], predict(held)) for held in splits])
    return 1 - sum(((y[held] - predict(held)) ** 2).sum() for held in splits) / len(folds) / (y.var() * len(y))


def regress(job):
    table = joined().dropna(subset=job["variables"])
    # Like R, patsy scales a variable before it drops the incomplete rows.
    y, x, info = design(job["formula"], joined() if "scale(" in job["formula"] else table)
    # statsmodels misjudges the rank of columns in very different units.
    units = 2 ** np.round(np.log2(np.abs(x).max(axis=0)))
    x = x / units
    whole = fit(y, x, job)

    def predict(held):
        if "scale(" not in job["formula"]:
            return x[held] @ fit(y[~held], x[~held], job).params
        part_y, part_x, part_info = design(job["formula"], table[~held])
        return np.asarray(patsy.build_design_matrices([part_info], table[held])[0]) @ fit(part_y, part_x, job).params

    columns = zip(info.column_names, whole.params / units, whole.bse / units, whole.pvalues)
    result = {"n": len(y), "terms": {name: {"estimate": b, "se": se, "p": p} for name, b, se, p in columns}}
    if job.get("logistic"):
        null = fit(y, np.ones((len(y), 1)), job)  # whole.llnull is good to only 1e-8
        result.update(deviance=-2 * whole.llf, r2=1 - whole.llf / null.llf, in_sample_auc=auc(y, x @ whole.params))
    else:
        result.update(r2=whole.rsquared, adjusted_r2=whole.rsquared_adj, f=whole.fvalue, p=whole.f_pvalue)
    result["held_out_auc" if job.get("logistic") else "held_out_r2"] = held_out(y, job["folds"], predict, job)
    if "base" in job:
        base = fit(*design(job["base"], table)[:2], job)
        if job.get("logistic"):
            drop = 2 * (whole.llf - base.llf)
            result["test"] = {"chi_square": drop, "p": stats.chi2.sf(drop, base.df_resid - whole.df_resid)}
        else:
            result["test"] = dict(zip(["f", "p"], whole.compare_f_test(base)))
    return result


def ladder(job):
    table = joined().dropna(subset=job["variables"])
    y = design(job["formula"], table)[0]
    designs = {}

    def climb(rows):
        formula = job["formula"]
        for step in job["steps"]:
            offers = [f"{formula} * {candidate}" for candidate in step]
            designs.update({offer: design(offer, table)[1] for offer in offers if offer not in designs})
            fits = {offer: fit(y[rows], designs[offer][rows], job) for offer in offers}
            formula = min(offers, key=lambda offer: fits[offer].aic if job.get("logistic") else -fits[offer].rsquared_adj)
        return designs[formula], fits[formula]

    def predict(held):
        x, model = climb(~held)
        return x[held] @ model.params

    whole = climb(np.ones(len(y), bool))[1]
    if job.get("logistic"):
        return {"deviance": -2 * whole.llf, "held_out_auc": held_out(y, job["folds"], predict, job)}
    return {"r2": whole.rsquared, "held_out_r2": held_out(y, job["folds"], predict, job)}


def raters(job):
    table = pd.read_csv("checklist.csv")
    table = table[table.rater.isin(job["raters"])]
    table["total"] = table[["head", "arms", "hair"]].sum(axis=1)
    totals, arms = (table.pivot(index="item", columns="rater", values=name).to_numpy() for name in ["total", "arms"])
    k = totals.shape[1]
    pair, f = stats.pearsonr(totals[:, 0], totals[:, 1]), stats.f_oneway(*totals).statistic
    if k == 2:
        kappa = inter_rater.cohens_kappa(inter_rater.to_table(arms)[0]).kappa
    else:
        kappa = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(arms)[0])
    low, high = pair.confidence_interval()
    return {
        "icc": (f - 1) / (f + k - 1),
        "icc_of_mean": 1 - 1 / f,
        "pair": {"r": pair.statistic, "p": pair.pvalue, "low": low, "high": high},
        "arms": {"kappa": kappa},
    }


def run(job):
    return (raters if "raters" in job else ladder if "steps" in job else regress)(job)


if __name__ == "__main__":
    print(json.dumps([run(job) for job in json.load(sys.stdin)]))
