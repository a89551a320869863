"""The work of `espalier bench` in tuned PyTorch: python peer.py WORKLOAD WIDTH LAYERS HEADS [DEVICE]

Batches hold sequences of like length, logits are computed at masked positions only, and the optimizer is fused.
Prints one JSON line. Needs torch and transformers.
"""

import json
import sys
import time

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig, BertForMaskedLM

MASK, FIRST_CODE, BATCH_SIZE, LONGEST = 4, 5, 64, 128

path, width, layers, heads = sys.argv[1], *map(int, sys.argv[2:5])
device = torch.device(sys.argv[5] if len(sys.argv) > 5 else "cpu")
with open(path) as file:
    workload = json.load(file)
size = workload["vocabulary"]

torch.manual_seed(1)
model = BertForMaskedLM(
    BertConfig(
        vocab_size=size,
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        intermediate_size=4 * width,
        max_position_embeddings=LONGEST,
        type_vocab_size=LONGEST,
    )
).to(device)
optimizer = torch.optim.Adam(model.parameters(), lr=1e-4, fused=True)


def learn(rows):
    codes, visits = (
        pad_sequence([torch.tensor(row[key]) for row in rows], batch_first=True).to(device) for key in ("codes", "visits")
    )
    chance = torch.rand(codes.shape, device=device).masked_fill(codes < FIRST_CODE, 1)
    asked = chance < 0.15
    swapped = torch.randint_like(codes, FIRST_CODE, size)
    shown = codes.where(chance >= 0.135, swapped).masked_fill(chance < 0.12, MASK)
    states = model.bert(shown, attention_mask=codes > 0, token_type_ids=visits)[0]
    loss = torch.nn.functional.cross_entropy(model.cls(states[asked]), codes[asked])
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    return loss.item()


by_length = sorted(workload["sequences"], key=lambda row: len(row["codes"]))
batches = [by_length[first : first + BATCH_SIZE] for first in range(0, len(by_length), BATCH_SIZE)]
learn(batches[-1])
start = time.perf_counter()
history = list(map(learn, batches))
elapsed = time.perf_counter() - start
count = sum(len(row["codes"]) for row in by_length)
print(json.dumps({"tokensPerSecond": count / elapsed, "tokens": count, "firstLoss": history[0], "lastLoss": history[-1]}))
