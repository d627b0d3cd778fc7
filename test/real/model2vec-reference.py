"""Saves static models of every supported layout under a folder, and prints model2vec's vectors for the texts on stdin."""

import json
import sys

import numpy as np
from huggingface_hub import hf_hub_download
from model2vec import StaticModel
from model2vec.model import quantize_model
from safetensors import safe_open
from tokenizers import Tokenizer

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
random = np.random.default_rng(4)


def tokenizer_of(repository):
    tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer


def with_random_table(repository):
    tokenizer = tokenizer_of(repository)
    return StaticModel(random.normal(size=(tokenizer.get_vocab_size(), 32)).astype("float32"), tokenizer)


with safe_open(hf_hub_download(MINILM, "model.safetensors"), framework="numpy") as tensors:
    table = tensors.get_tensor("embeddings.word_embeddings.weight")
bert = tokenizer_of(MINILM)
plain = StaticModel(table, bert)

models = {
    "float32": plain,
    "float16": quantize_model(plain, quantize_to="float16"),
    "int8": quantize_model(plain, quantize_to="int8"),
    "mapped": StaticModel(
        table[2000:3000],
        bert,
        weights=random.random(len(table)),
        token_mapping=random.integers(1000, size=len(table)),
        max_length=None,
    ),
    "bpe": with_random_table("FacebookAI/roberta-base"),
    "unigram": with_random_table("google-t5/t5-small"),
}

texts = json.load(sys.stdin)
vectors = {}
for name, model in models.items():
    folder = f"{sys.argv[1]}/{name}"
    model.save_pretrained(folder)
    vectors[name] = StaticModel.from_pretrained(folder).encode(texts, normalize=True).tolist()
json.dump(vectors, sys.stdout)
