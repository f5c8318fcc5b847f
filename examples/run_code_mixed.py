"""Fine-tune a sentiment classifier for Hindi, Spanish, Tamil or Malayalam mixed with English.

accelerate launch examples/run_code_mixed.py --output_dir malayalam \\
    --train_file malayalam_train.tsv --validation_file malayalam_dev.tsv

It reads SentiMix CoNLL, the Dravidian TSVs and ordinary tables. --head chooses bilstm-cnn, bilstm or pooled.
"""

from hf_hybrid.training.script import run_script

if __name__ == "__main__":
    run_script(model_name_or_path="FacebookAI/xlm-roberta-base", head="bilstm-cnn")
