"""The n-gram baseline step by step: python examples/ngram_walkthrough.py SST-2/train.tsv SST-2/dev.tsv"""

import argparse
from collections import Counter
from random import Random
from statistics import fmean

from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.ngram import START, NgramClassifier

type Rows = list[tuple[str, str]]


def read_labelled_texts(path: str) -> Rows:
    """Read (text, label) pairs from a data file."""
    corpus = read_corpus(path)
    return [(example.text, label) for example, label in zip(corpus.examples, corpus.labels or [], strict=True)]


def fit_model(rows: Rows, order: int) -> NgramClassifier:
    """Fit a classifier on texts that are already tokenized."""
    texts, labels = zip(*rows, strict=True)
    return NgramClassifier.fit(texts, labels, order=order, alpha=0.1, split_punctuation=False)


def predict_labels(model: NgramClassifier, rows: Rows) -> list[str]:
    """Return the predicted label of each row."""
    return [prediction["label"] for prediction in model.predict([text for text, _ in rows])]


def compute_accuracy(model: NgramClassifier, rows: Rows) -> float:
    """Return the fraction of rows whose label is predicted."""
    return fmean(prediction == label for prediction, (_, label) in zip(predict_labels(model, rows), rows, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train_file")
    parser.add_argument("dev_file")
    args = parser.parse_args()
    rows, dev = read_labelled_texts(args.train_file), read_labelled_texts(args.dev_file)
    Random(0).shuffle(rows)
    validation, test, train = rows[:100], rows[100:200], rows[200:]
    bigram = fit_model(train, order=2)

    print("Priors:", {label: round(prior, 4) for label, prior in bigram.priors.items()})
    print("Vocabulary size, with the start, end and unknown symbols:", bigram.vocabulary_size)
    print('Sentences that start with "the":', bigram.count(START, "the"))

    print("\nSmoothing moves probability from the pairs that were seen to all the others:")
    for alpha in (0.001, 0.5):
        bigram.alpha = alpha
        for context, word in (("award", "academy"), ("academy", "award")):
            log_probability, count = bigram.word_log_probability(word, [context]), bigram.count(context, word)
            print(f"  alpha {alpha}: log p({word} | {context}) = {log_probability:.3f}, seen {count} times")

    print("\nWord order matters, at alpha 0.001:")
    bigram.alpha = 0.001
    words = ["this", "is", "a", "very", "funny", "film", "."]
    for sentence in (" ".join(words), " ".join(reversed(words))):
        print(f"  log p({sentence}) = {bigram.sentence_log_probability(sentence):.2f}")

    for name, model in (("Bigrams", bigram), ("Trigrams", fit_model(train, order=3))):
        print(f"\n{name}\n  alpha  validation log-likelihood  test accuracy  dev accuracy")
        likelihood = {}
        for alpha in (0.001, 0.01, 0.1):
            model.alpha = alpha
            likelihood[alpha] = sum(model.sentence_log_probability(text, label) for text, label in validation)
            test_accuracy, dev_accuracy = compute_accuracy(model, test), compute_accuracy(model, dev)
            print(f"  {alpha:<5}  {likelihood[alpha]:25.1f}  {test_accuracy:13.1%}  {dev_accuracy:12.1%}")
        model.alpha = max(likelihood, key=likelihood.__getitem__)
        label_counts = dict(sorted(Counter(predict_labels(model, test)).items()))
        print(f"  Chosen: alpha {model.alpha}, which predicts {label_counts} on the test rows")

    print(
        "\nThe chain rule gives p(sentence) as the product of p(word | all the words before it). The Markov assumption"
        "\nenters where that history is truncated to one word (bigrams) or two (trigrams), so that it can be counted."
        "\nGLUE's training rows are overlapping phrases of the same sentences. So held-out rows overstate accuracy"
        "\nand favor a small alpha, while the dev file measures new sentences. NgramClassifier.fit therefore excludes"
        "\noverlapping rows when it selects alpha."
    )


if __name__ == "__main__":
    main()
