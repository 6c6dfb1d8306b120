"""The text of the sample bank."""

from pathlib import Path

CORPUS = Path(__file__).with_name("heritage.fr-ar.tsv")
