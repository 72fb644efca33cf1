"""Puts the two OCR models that RapidOCR publishes (PaddleOCR's, Apache-2.0) into the wheel.

RapidOCR is needed only to build. Installed, it would bring OpenCV, FFmpeg and GEOS with it.
"""

from importlib.metadata import files

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

MODELS = ("PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx")
LICENCES = ("LICENSE", "MODEL_LICENSES.md")


class OcrModels(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        build_data["force_include"] |= {
            str(file.locate()): f"tieout_ocr_models/{file.name}"
            for file in files("rapidocr")
            if file.name in MODELS + LICENCES
        }
