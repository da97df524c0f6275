"""Writes the icon font with only the icons that the source names, for the page. `scripts/web` runs this.

usage: subset_icons.py TARGET

The whole font would take a tenth of the page's download.
"""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

from fontTools.subset import Subsetter
from fontTools.ttLib import TTFont


def icon_crate() -> Path:
    command = ["cargo", "metadata", "--locked", "--format-version=1", "--filter-platform=wasm32-unknown-unknown"]
    packages = json.loads(subprocess.check_output(command))["packages"]
    return next(Path(package["manifest_path"]).parent for package in packages if package["name"] == "lucide-icons")


def used_code_points(crate: Path) -> set[int]:
    table = (crate / "src/icon.rs").read_text(encoding="utf-8")
    code_points = dict(re.findall(r"Icon::(\w+) => '\\u\{(\w+)\}'", table))
    source = "".join(path.read_text(encoding="utf-8") for path in Path("src/ui").rglob("*.rs"))
    return {int(code_points[name], 16) for name in re.findall(r"\bIcon::([A-Z]\w*)", source)}


def main() -> None:
    crate = icon_crate()
    font = TTFont(crate / "lucide.ttf", recalcTimestamp=False)
    # This holds ligatures for the icons' names, which are never typed.
    del font["GSUB"]
    subsetter = Subsetter()
    subsetter.populate(unicodes=used_code_points(crate))
    subsetter.subset(font)
    subset = io.BytesIO()
    font.save(subset)

    # Cargo builds the page afresh whenever the file is touched.
    target = Path(sys.argv[1])
    if not target.exists() or target.read_bytes() != subset.getvalue():
        target.write_bytes(subset.getvalue())


main()
