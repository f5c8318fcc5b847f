"""Fine-tune a classifier of sentiment toward an aspect: BERT-SPC, or AEN with --head aen.

accelerate launch examples/run_aspects.py --output_dir restaurants \\
    --train_file Restaurants_Train.xml.seg --validation_file Restaurants_Test_Gold.xml.seg

It reads SemEval XML, the three-line $T$ form, ARTS JSON, and any table with an `aspect` column. To use the model:

pipeline("text-classification", "restaurants", trust_remote_code=True)(
    {"text": "The food was great but the service was slow", "text_pair": "service"}
)
"""

from hf_hybrid.training.script import run_script

if __name__ == "__main__":
    run_script(model_name_or_path="google-bert/bert-base-uncased")
