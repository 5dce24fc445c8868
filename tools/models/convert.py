"""Converts a Llama-style or BERT-style model from Hugging Face to GGUF, for llama.cpp.

usage: convert.py MODEL OUT_GGUF

llama.cpp's own converter needs PyTorch, which is several times the size of everything else that
the tests install.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray


def read_json(model: str, name: str) -> Any:
    return json.loads(Path(hf_hub_download(model, name)).read_text(encoding="utf-8"))


def read_tensors(model: str) -> dict[str, NDArray[np.float32]]:
    data = Path(hf_hub_download(model, "model.safetensors")).read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    tensors = {}
    for name, entry in json.loads(data[8:start]).items():
        if entry.get("dtype") in ("F32", "BF16"):
            raw = data[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]]
            if entry["dtype"] == "BF16":  # the upper half of a float32
                raw = (np.frombuffer(raw, "<u2").astype("<u4") << 16).tobytes()
            tensors[name] = np.frombuffer(raw, "<f4").reshape(entry["shape"])
    return tensors


def describe_llama(writer: Any, model: str, config: Any, tokens: list[str], merges: Any) -> None:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(model, "tokenizer_config.json")["chat_template"])


def describe_bert(writer: Any, config: Any, tokens: list[str]) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_tokenizer_model("bert")
    # llama.cpp marks the pieces that start a word, where WordPiece marks those that don't.
    special = [t[0] == "[" and t[-1] == "]" for t in tokens]
    marked = [t[2:] if t.startswith("##") else "\u2581" + t for t in tokens]
    writer.add_token_list([t if s else m for t, s, m in zip(tokens, special, marked, strict=True)])


def paired_for_rope(weight: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """llama.cpp rotates neighbouring dimensions, and Transformers those half a head apart."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def main(model: str, out: Path) -> None:
    config, tokenizer = read_json(model, "config.json"), read_json(model, "tokenizer.json")
    is_llama = config["model_type"] == "llama"
    writer = gguf.GGUFWriter(out, config["model_type"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    if is_llama:
        describe_llama(writer, model, config, tokens, tokenizer["model"]["merges"])
    else:
        describe_bert(writer, config, tokens)
    control = {token["id"] for token in tokenizer["added_tokens"] if token["special"]}
    kinds = gguf.TokenType
    writer.add_token_types(
        [kinds.CONTROL if i in control else kinds.NORMAL for i in range(len(tokens))]
    )

    architecture = gguf.MODEL_ARCH.LLAMA if is_llama else gguf.MODEL_ARCH.BERT
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for original, tensor in read_tensors(model).items():
        name = names.get_name(original, try_suffixes=(".weight", ".bias"))
        if name is None or original.startswith("pooler."):
            continue
        if is_llama and (".attn_q." in name or ".attn_k." in name):
            heads = "num_attention_heads" if ".attn_q." in name else "num_key_value_heads"
            tensor = paired_for_rope(tensor, config[heads])
        if tensor.ndim == 2 and (is_llama or name.startswith("blk.")):
            q8 = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(name, gguf.quantize(tensor, q8), raw_dtype=q8)
        else:
            writer.add_tensor(name, tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
