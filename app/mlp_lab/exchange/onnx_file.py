"""ONNX files, which most runtimes for trained models can run. This needs the extra `onnx`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from mlp_lab.engine.activations import LEAK
from mlp_lab.engine.layers.normalization import EPSILON
from mlp_lab.engine.network import Network

from .sequential import as_modules

OPSET = 20  # the first with Gelu
OPERATORS: dict[str, tuple[str, dict[str, Any]]] = {
    "Linear": ("Gemm", {"transB": 1}),
    "LayerNorm": ("LayerNormalization", {"epsilon": EPSILON}),
    "Identity": ("Identity", {}),
    "ReLU": ("Relu", {}),
    "LeakyReLU": ("LeakyRelu", {"alpha": LEAK}),
    "ELU": ("Elu", {}),
    "GELU": ("Gelu", {"approximate": "tanh"}),
    "Sigmoid": ("Sigmoid", {}),
    "Tanh": ("Tanh", {}),
}


def write(network: Network, metadata: Mapping[str, str]) -> bytes:
    """A float32 graph from `input`, (examples, inputs), to `output`, (examples, outputs)."""
    modules, nodes, constants = as_modules(network), [], []
    names = ["input", *(f"{index}.output" for index in range(len(modules) - 1)), "output"]
    for index, module in enumerate(modules):
        x, y = names[index : index + 2]
        arrays = {f"{index}.{name}": array for name, array in module.arrays.items()}
        constants += [
            numpy_helper.from_array(a.astype(np.float32), key) for key, a in arrays.items()
        ]
        if module.kind == "SiLU":  # x · sigmoid(x)
            nodes.append(helper.make_node("Sigmoid", [x], [f"{index}.gate"]))
            nodes.append(helper.make_node("Mul", [x, f"{index}.gate"], [y]))
        else:
            operator, options = OPERATORS[module.kind]
            nodes.append(helper.make_node(operator, [x, *arrays], [y], **options))
    widths = network.architecture.widths
    first, last = (
        helper.make_tensor_value_info(names[end], TensorProto.FLOAT, ["examples", widths[end]])
        for end in (0, -1)
    )
    graph = helper.make_graph(nodes, "mlp", [first], [last], constants)
    opsets = [helper.make_opsetid("", OPSET)]
    model = helper.make_model_gen_version(graph, opset_imports=opsets, producer_name="mlp-lab")
    helper.set_model_props(model, dict(metadata))
    return model.SerializeToString()
