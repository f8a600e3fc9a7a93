"""`python -m forensics_app.cli`."""

from forensics_app.cli.main import main

if __name__ == "__main__":
    main()
