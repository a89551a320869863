"""Holds test/engine/tensorflow-ops.json against a CUDA build of TensorFlow: python gpu_kernels.py [--write]

Such a build lists its GPU kernels without a card or a driver. For each operation, with the types and attributes that the
engine gives it, this finds the kernel and which of its inputs and outputs stay in the host's memory.
"""

import json
import sys
from pathlib import Path

import tensorflow as tf
from tensorflow.python.framework import kernels, op_def_registry

LIST = Path(__file__).parent.parent / "test" / "engine" / "tensorflow-ops.json"


def type_number(name):
    return tf.as_dtype("float32" if name == "float" else name).as_datatype_enum


def on_host(use):
    name, *attributes = use.split()
    definition = op_def_registry.get(name)
    if definition is None:
        sys.exit(f"{use}: no such operation")
    given = dict(attribute.partition("=")[::2] for attribute in attributes)
    unknown = set(given) - {attribute.name for attribute in definition.attr}
    if unknown:
        sys.exit(f"{use}: no attribute {unknown}")

    types = {attribute.name: attribute.default_value.type for attribute in definition.attr}
    types.update({key: type_number(value) for key, value in given.items() if value})
    fitting = [
        kernel
        for device in ("GPU", "DEFAULT")
        for kernel in kernels.get_registered_kernels_for_op(name).kernel
        if kernel.device_type == device
        and not kernel.label
        and all(types[rule.name] in rule.allowed_values.list.type for rule in kernel.constraint)
    ]
    if not fitting:
        sys.exit(f"{use}: no GPU kernel")

    def places(arguments):
        return [
            "host" if each.name in fitting[0].host_memory_arg or each.type == tf.resource.as_datatype_enum else "device"
            for each in arguments
        ]

    return {"inputs": places(definition.input_arg), "outputs": places(definition.output_arg)}


if not tf.test.is_built_with_cuda():
    sys.exit("This TensorFlow is built without CUDA, and lists no GPU kernels.")
listed = json.loads(LIST.read_text())
found = {use: on_host(use) for use in sorted(listed)}
if "--write" in sys.argv:
    lines = ",\n".join(f"  {json.dumps(use)}: {json.dumps(places)}" for use, places in found.items())
    LIST.write_text(f"{{\n{lines}\n}}\n")
elif found != listed:
    sys.exit("\n".join(f"{use}: {found[use]}, listed as {listed[use]}" for use in found if found[use] != listed[use]))
print(f"TensorFlow {tf.__version__} has a GPU kernel for all {len(found)}.")
