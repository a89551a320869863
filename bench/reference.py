"""Prints resources/engine-reference.json: what Hugging Face's BERT computes in float64 on a small made-up batch.

`doctor --check` holds any device to these values. Needs torch and transformers.
"""

import json
import random

import torch
import transformers

VOCABULARY, WIDTH, LENGTH, MASK, NO_LABEL, RATE = 40, 16, 12, 4, -100, 1e-3

draw = random.Random(1)
tokens, visit_ids, labels = [], [], []
for length in (12, 5, 9):
    codes = [2] + [draw.randrange(5, VOCABULARY) for _ in range(length - 1)]
    hidden = draw.sample(range(1, length), 3)
    padding = LENGTH - length
    tokens.append([MASK if at in hidden[:2] else code for at, code in enumerate(codes)] + [0] * padding)
    visit_ids.append([(at + 2) // 3 for at in range(length)] + [0] * padding)
    labels.append([code if at in hidden else NO_LABEL for at, code in enumerate(codes)] + [NO_LABEL] * padding)

model = transformers.BertForMaskedLM(
    transformers.BertConfig(
        vocab_size=VOCABULARY,
        hidden_size=WIDTH,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=4 * WIDTH,
        max_position_embeddings=LENGTH,
        type_vocab_size=LENGTH,
    )
)
model.double().eval()
with torch.no_grad():
    for place, (name, parameter) in enumerate(sorted(model.named_parameters())):
        at = torch.arange(parameter.numel(), dtype=torch.float64)
        centre = 1 if name.endswith("LayerNorm.weight") else 0
        parameter.copy_((centre + 0.2 * torch.sin(place + 0.37 * at * at)).float().view_as(parameter))


def losses():
    ids, answers = torch.tensor(tokens), torch.tensor(labels)
    logits = model(ids, attention_mask=ids != 0, token_type_ids=torch.tensor(visit_ids)).logits
    asked = answers != NO_LABEL
    return torch.nn.functional.cross_entropy(logits[asked], answers[asked], reduction="none")


first = losses().tolist()
optimizer, adam_losses = torch.optim.Adam(model.parameters(), lr=RATE), []
for _ in range(5):
    optimizer.zero_grad()
    loss = losses().mean()
    loss.backward()
    optimizer.step()
    adam_losses.append(loss.item())

config = {
    "vocabularySize": VOCABULARY,
    "width": WIDTH,
    "layers": 2,
    "heads": 2,
    "feedForward": 4 * WIDTH,
    "maxPositions": LENGTH,
    "maxVisits": LENGTH,
    "embeddings": {"age": False, "visit": True, "position": True, "time": False},
}
versions = {"torch": torch.__version__, "transformers": transformers.__version__}
batch = {"tokens": tokens, "visitIds": visit_ids, "labels": labels}
print(json.dumps({"versions": versions, "config": config, **batch, "rate": RATE, "losses": first, "adamLosses": adam_losses}))
