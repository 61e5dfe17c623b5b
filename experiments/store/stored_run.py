"""A run as it is stored, opened for reading. It needs none of the code that played it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from experiments.store.folder import RunFolder
from experiments.store.manifest import Manifest
from experiments.store.tables import PartTables
from reports import manifest as schema
from reports.data import RunData


@dataclass(frozen=True)
class StoredRun:
    folder: RunFolder
    manifest: Manifest
    parts: Sequence[RunData]
    """One, unless it is a study of several games."""

    @classmethod
    def open(cls, path: Path) -> "StoredRun":
        folder = RunFolder(path)
        manifest = folder.manifest()
        folders = [RunFolder(path / name) for name in manifest.get("parts", [])] or [folder]
        return cls(folder, manifest, [_data(each) for each in folders if not each.is_free])


def _data(folder: RunFolder) -> RunData:
    manifest = folder.manifest()
    tables = PartTables(manifest)
    for name, plan in manifest["series"].items():
        tables.add(name, folder.finished(plan["tables"]))
    return RunData(schema.Manifest.model_validate(manifest), tables, str(folder.path))
