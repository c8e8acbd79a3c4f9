"""Installed as `regrade/__main__.py`, beside the `audit`, `db` and `pages` that only this process may see."""

import sys
from pathlib import Path


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parent))
    from audit.cli.main import main as run

    run()


if __name__ == "__main__":
    main()
