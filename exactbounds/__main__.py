"""`python -m exactbounds` is the `exactbounds` command."""

from exactbounds.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
