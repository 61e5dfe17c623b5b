"""The file in which a run folder keeps its notable games, written out."""

import gzip
import json
import zlib

from experiments.files.errors import log
from experiments.store.folder import RunFolder
from reports.manifest import GAMES, Manifest
from reports.playthroughs import PLAYTHROUGH_FORMAT, Playthrough, Playthroughs

FILE = "playthroughs.json.gz"


def write_playthroughs(folder: RunFolder, manifest: Manifest, games: list[Playthrough]) -> None:
    folder.write(FILE, packed(Playthroughs(run=_checksum(manifest), games=games).model_dump_json()))


def packed(text: str) -> bytes:
    return gzip.compress(text.encode(), 6, mtime=0)


def read_playthroughs(folder: RunFolder, manifest: Manifest) -> list[Playthrough]:
    """A report does without them, so a file that cannot be used is only named."""
    if not (path := folder.path / FILE).is_file():
        return []
    try:
        content = json.loads(gzip.decompress(path.read_bytes()))
        if content["format"] > PLAYTHROUGH_FORMAT:
            log.warning("%s was written by a newer balance; upgrade to watch its games", path)
            return []
        stored = Playthroughs.model_validate(content)
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
        log.warning("%s is damaged; the run's own command writes it again", path)
        return []
    return stored.games if stored.run == _checksum(manifest) else []


def _checksum(manifest: Manifest) -> int:
    """Only of what every later release will read the same way."""
    plan = manifest.series[GAMES]
    cases = [(case.values, case.strategies) for case in plan.cases]
    return zlib.crc32(json.dumps([manifest.game.name, plan.seed, cases], sort_keys=True).encode())
