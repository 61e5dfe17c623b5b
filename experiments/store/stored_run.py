"""A run as it is stored, opened for reading. It needs none of the code that played it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from experiments.files.errors import BadInput
from experiments.store.folder import MANIFEST, RunFolder
from experiments.store.tables import PartTables
from reports.data import RunData
from reports.manifest import Manifest, StudyManifest


@dataclass(frozen=True)
class StoredRun:
    folder: RunFolder
    manifest: Manifest | StudyManifest
    parts: Sequence[RunData]
    """One, unless it is a study of several games."""

    @classmethod
    def open(cls, path: Path) -> "StoredRun":
        folder = RunFolder(path)
        manifest = folder.manifest()
        names = manifest.parts if isinstance(manifest, StudyManifest) else []
        folders = [RunFolder(path / name) for name in names] or [folder]
        return cls(folder, manifest, [_data(each) for each in folders if not each.is_free])

    def folder_of(self, part: RunData) -> RunFolder:
        is_study = isinstance(self.manifest, StudyManifest)
        return RunFolder(self.folder.path / part.manifest.name) if is_study else self.folder


def _data(folder: RunFolder) -> RunData:
    manifest = folder.manifest()
    if isinstance(manifest, StudyManifest):
        raise BadInput(f"{folder.path} holds a study where one game's run should be; restore it")
    tables = PartTables(manifest.series)
    for name, plan in manifest.series.items():
        tables.add(name, finished := folder.finished(plan.tables))
        if any(part.end_point > len(plan.cases) for part in finished):
            raise BadInput(
                f"{folder.path / MANIFEST} is damaged (it lacks a point that {name} has games of); "
                "restore it, or use another folder"
            )
    for name, plan in manifest.retired.items():  # No section asks for a series by this name.
        tables.add(f"retired {name}", folder.finished(plan.tables))
    return RunData(manifest, tables, str(folder.path))
