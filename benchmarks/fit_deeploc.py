"""Fit the word vectors and DeepLoc that ship in the wheel, on the train splits. The rankers stay as they are."""

import argparse
import random
from dataclasses import replace

import fit_words
from dataset import PROJECTS, Dataset
from fit_rankers import record_model_sources
from waypost_model.localize.model import SHIPPED, shipped_model
from waypost_model.training.samples import Sampler
from waypost_model.training.word_fit import skip_gram

NEWEST_TRAIN_CASES = 1200
"""Of each project, so that the three large ones do not drown the rest."""


def main() -> None:
    dataset, _ = Dataset.from_arguments(argparse.ArgumentParser(description=__doc__))
    from waypost_model.training.deeploc_fit import fit_deeploc

    documents = list(fit_words.documents(dataset))
    random.Random(0).shuffle(documents)
    words = skip_gram(documents)
    cases = [case for project in PROJECTS for case in dataset.cases(project, "train")[-NEWEST_TRAIN_CASES:]]
    samples = [sample for sample in dataset.replayed(cases, Sampler(words)) if sample]
    replace(shipped_model(), words=words, deeploc=fit_deeploc(samples, words).exported()).save(SHIPPED)
    record_model_sources(dataset)


if __name__ == "__main__":
    main()
