import sys

from termbank.cli.main import main

sys.exit(main())
