"""Rebuild the local reader's first stage, then fine-tune, export and calibrate its model."""

import argparse
from pathlib import Path

from tieout.readers.local.reader import MODEL
from tieout.readers.routine import WEIGHTS
from training.calibrate import calibrate
from training.export import export
from training.first_stage import fit_first_stage
from training.fit import fit


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("build/reader"), help="for checkpoints")
    parser.add_argument("--model", type=Path, default=MODEL, help="where the model is written")
    options = parser.parse_args()
    fit_first_stage(WEIGHTS)
    export(*fit(options.work), options.model)
    calibrate(options.model)


if __name__ == "__main__":
    main()
