"""A request's pictures, within the engine's limits."""

from __future__ import annotations

from base64 import b64encode
from io import BytesIO
from math import sqrt

from PIL import Image

from chartloom.documents.limits import Limits
from chartloom.documents.pictures import Picture
from chartloom.engines.config import EngineConfig
from chartloom.engines.interface import Request
from chartloom.errors import InputError


def images_of(request: Request, config: EngineConfig) -> list[Image.Image]:
    """Upright, opaque and no larger than allowed, in the order of the messages. Raises InputError."""
    files = [file for message in request.messages for file in message.images]
    if len(files) > config.max_images:
        raise InputError(f"the request has {len(files)} pictures, and `max_images` is {config.max_images}")
    return [_fitted(Image.fromarray(Picture(file, Limits()).pixels()), config.max_image_pixels) for file in files]


def data_url(image: Image.Image) -> str:
    return "data:image/png;base64," + b64encode(_png(image)).decode()


def blank_picture() -> bytes:
    return _png(Image.new("RGB", (64, 64), "white"))


def _png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _fitted(image: Image.Image, pixels: int) -> Image.Image:
    scale = sqrt(pixels / (image.width * image.height))
    if scale >= 1:
        return image
    return image.resize((max(1, int(image.width * scale)), max(1, int(image.height * scale))), Image.Resampling.LANCZOS)
