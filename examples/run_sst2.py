"""Fine-tune a robust sentiment classifier on the Hub's SST-2, or on your own files.

accelerate launch examples/run_sst2.py --output_dir sst2-hybrid
accelerate launch examples/run_sst2.py --output_dir mine --train_file train.tsv --validation_file dev.tsv

For English sentiment it starts from the bundled sentiment-small, unless you pass --model_name_or_path.
Any TrainingArguments flag works too, such as --num_train_epochs 2 or --push_to_hub.
"""

from hf_hybrid.training.script import run_script

SST2_DATASET = "stanfordnlp/sst2"

if __name__ == "__main__":
    run_script(train_file=SST2_DATASET, validation_file=SST2_DATASET)
