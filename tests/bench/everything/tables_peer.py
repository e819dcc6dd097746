"""The jobs of tables.part.js."""

import pandas as pd
from race import serve

import regress_peer  # on the path that race sets
from scipy import stats
from statsmodels.stats import inter_rater


def regress(job, key):
    return regress_peer.run({**job, "timed": True})[key]


def raters():
    table = pd.read_csv("checklist.csv", index_col=["item", "rater"])
    totals = table.sum(axis=1).unstack()
    count = totals.shape[1]
    ticks = table.groupby("item").sum()
    kappas = [inter_rater.fleiss_kappa(pd.DataFrame({0: count - ticks[name], 1: ticks[name]})) for name in ticks]
    totals.mean(axis=1).to_csv("out/scores.csv")
    pd.Series(kappas).to_csv("out/features.csv")
    totals.corr().to_csv("out/pairs.csv")
    within = totals.var(axis=1).mean()
    f = count * totals.mean(axis=1).var() / within
    return (f - 1) / (f + count - 1)


def categories():
    table = pd.read_csv("category.csv")

    def shares(trials):
        part = ((table.trial - 1) // trials).where(table.feedback, 0)
        return table.groupby(["participant", "task_name", part]).correct.mean().unstack([1, 2])

    blocks, curve = shares(50), shares(10)
    last = blocks["learning", 2]
    accuracy = stats.ttest_1samp(blocks, 0.5)
    differences = stats.ttest_1samp(blocks.drop(columns=last.name).sub(last, axis=0), 0)
    for name, test in ("accuracy", accuracy), ("differences", differences):
        pd.DataFrame([test.statistic, test.pvalue, *test.confidence_interval()]).to_csv(f"out/{name}.csv")
    pd.DataFrame({"last": last, "p": stats.binom.sf(50 * last - 0.5, 50, 0.5)}).to_csv("out/learners.csv")
    curve.agg(["mean", "sem"]).to_csv("out/curve.csv")
    return accuracy.statistic[blocks.columns.get_loc(("learning", 0))]


def parts():
    table = pd.read_csv("parts.csv", index_col="item")
    ((table - table.mean()) / table.std()).to_csv("out/features.csv")


def category():
    pd.get_dummies(pd.read_csv("category.csv", index_col="item"), dtype=int).to_csv("out/features.csv")


def inspect():
    table = pd.read_csv("parts.csv")
    return table.nunique().sum() + table.isna().sum().sum()


serve(regress, raters, categories, parts, category, inspect)
