"""Print aider's repository map of the current git work tree, without starting its chat.

usage: aider_map.py [FILE MESSAGE]

FILE counts as added to the chat. Without it, the files' tags are only cached.
"""

import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from aider.io import InputOutput
from aider.repomap import RepoMap

# The same as featlens's default budget.
MAP_TOKENS = 4000


def main() -> None:
    """Run the command."""
    listing = subprocess.run(["git", "ls-files", "-z"], check=True, capture_output=True, text=True)
    paths = {name: str(Path.cwd() / name) for name in listing.stdout.split("\0") if name}
    repo_map = RepoMap(MAP_TOKENS, io=InputOutput(pretty=False, fancy_input=False))
    if len(sys.argv) == 1:
        for name, path in paths.items():
            repo_map.get_tags(path, name)
        return

    # Indexing counts no tokens, so it shouldn't pay for this import.
    import tiktoken

    encoding = tiktoken.get_encoding("cl100k_base")
    repo_map.main_model = SimpleNamespace(token_count=lambda s: len(encoding.encode_ordinary(s)))
    chosen, mentions = paths.pop(sys.argv[1]), set(re.split(r"\W+", sys.argv[2]))
    text = repo_map.get_repo_map([chosen], list(paths.values()), mentioned_idents=mentions)
    if not text:
        sys.exit("aider made no map")
    print(text)


if __name__ == "__main__":
    main()
