"""What the window remembers between sittings. It holds paths of cases, and nothing from inside."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from forensics_app.records.request import Settings

_MOST_RECENT = 8


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)

    def word(self, key: str, default: str = "") -> str:
        return str(self._file.value(key, default))

    def layout(self, key: str) -> QByteArray:
        saved = self._file.value(f"layout/{key}")
        return saved if isinstance(saved, QByteArray) else QByteArray()

    def keep(self, key: str, value: str) -> None:
        self._file.setValue(key, value)
        self._file.sync()

    def keep_layout(self, key: str, value: QByteArray) -> None:
        self._file.setValue(f"layout/{key}", value)
        self._file.sync()

    def recent(self) -> list[Path]:
        return [Path(line) for line in self.word("recent").split("\n") if line]

    def opened(self, case: Path) -> None:
        paths = dict.fromkeys([case.resolve(), *self.recent()])
        self.keep("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))

    def settings(self) -> Settings:
        """Only the model and device last: one matter's prompt must not slip into the next."""
        usual = Settings()
        return Settings(self.word("model", usual.model), self.word("device", usual.device))
