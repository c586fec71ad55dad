"""From the values of a form to the words of a call of the program."""

from typing import Any

from qgis import core

from .layers import extent_file, features_file, raster_file
from .parameters import EXTENT, PARCELS_OUTPUT, Record, is_date, is_plain_number, key_of, taker_of_extent


def is_unset(value: Any) -> bool:
    return value is None or value in ("", []) or value == core.NULL


def split_text(option: Record, text: str) -> list[str]:
    if option["arity"] == "fixed":
        return text.replace(",", " ").split()
    if option["arity"] != "repeated":
        return [text]
    may_have_spaces = option["name"] == "never" or (option["name"] == "index" and "=" in text)
    return text.split(";" if may_have_spaces else None)


def follows_its_rules(option: Record, given: set[str]) -> bool:
    needs = [rule["needs_one_of"] for rule in option["rules"] if "needs_one_of" in rule]
    excluded = {name for rule in option["rules"] for name in rule.get("excludes", [])}
    return all(given.intersection(names) for names in needs) and not given & excluded


class Call:
    def __init__(self, algorithm: Any, values: Record, context: Any) -> None:
        self.algorithm, self.values, self.context = algorithm, values, context
        self.copies: list[str] = []  # the temporary files that stand for layers
        self.layer_names: list[str] = []  # of the rasters that it works on
        self.given = {option["name"]: words for option in algorithm.options if (words := self.words_for(option))}
        for option in algorithm.options:
            if self.given.get(option["name"]) == [option["default"]] and not self.default_counts(option):
                del self.given[option["name"]]

    def default_counts(self, option: Record) -> bool:
        """A form holds defaults for options that do not apply. Passing one matters only if it is not always taken."""
        methods = "+".join(self.given.get("method", ["knn"])).split("+")
        is_of_method = not option["methods"] or bool({*option["methods"], "auto", "all"}.intersection(methods))
        return bool(option["default_varies"]) and is_of_method and follows_its_rules(option, set(self.given))

    def words(self) -> list[str]:
        flags = ["--json"] if self.algorithm.name() == "batch" else ["--json", "--overwrite"]
        inputs = []
        for option in self.algorithm.options:
            words = self.given.get(option["name"], [])
            if not option["flag"]:
                inputs += words
            elif option["type"] == "flag":
                flags += [option["flag"]] * len(words)
            elif option["arity"] == "fixed":
                flags += [option["flag"], *words] if words else []
            else:
                flags += [f"--{option['name']}={word}" for word in words]
        return [self.algorithm.name(), *flags, "--", *inputs]

    def outputs(self) -> dict[str, str]:
        """Their paths, by their parameters."""
        written = [option for option in self.algorithm.options if option["type"].endswith("_output")]
        return {self.key_for(own): self.given[own["name"]][0] for own in written if own["name"] in self.given}

    def key_for(self, option: Record) -> str:
        writes_parcels = option["name"] == "output" and self.has("PARCELS") and self.has(PARCELS_OUTPUT)
        return PARCELS_OUTPUT if writes_parcels else key_of(option)

    def has(self, key: str) -> bool:
        return not is_unset(self.values.get(key))

    def read(self, kind: str, key: str) -> Any:
        """The value as QGIS's `parameterAs…` of that kind gives it."""
        return getattr(self.algorithm, f"parameterAs{kind}")(self.values, key, self.context)

    def words_for(self, option: Record) -> list[str]:
        key = self.key_for(option)
        if option["type"] in ("raster", "raster_or_vector"):
            return self.sources(option)
        words = self.plain_words(option, key) if self.has(key) else []
        if self.has(f"{key}_LIST"):
            listed = [str(word) for word in self.read("EnumStrings", f"{key}_LIST")]
            typed = [] if words == [option["default"]] else words
            words = [",".join(listed + typed)] if option["arity"] == "list" else listed + typed
        if self.has(f"{key}_BY_CLASS"):
            words = [*(words or filter(None, [option["default"]])), self.values[f"{key}_BY_CLASS"]]
        return [word for word in words if word]

    def plain_words(self, option: Record, key: str) -> list[str]:
        kind, value = option["type"], self.values[key]
        if kind in ("raster_output", "vector_output"):
            return [self.read("OutputLayer", key)]
        if kind.endswith("_output"):
            return [self.read("FileOutput", key)]
        if kind == "flag":
            return ["yes"] if self.read("Boolean", key) else []
        if kind == "file" and option["arity"] == "many":
            return list(self.read("FileList", key))
        if kind == "crs":
            return [self.read("Crs", key).toWkt()]
        if is_date(option):
            definition = self.algorithm.parameterDefinition(key)
            day = core.QgsProcessingParameters.parameterAsDate(definition, self.values, self.context)
            return [day.toString("yyyy-MM-dd") or str(value)]  # the program explains a text that is no date
        if isinstance(value, list):
            return [str(item) for item in value]
        if is_plain_number(option):
            return [repr(self.read("Double", key)).removesuffix(".0")]
        return split_text(option, self.read("String", key))

    def sources(self, option: Record) -> list[str]:
        key, paths = key_of(option), []
        if option["name"] == taker_of_extent(self.algorithm.command) and self.has(EXTENT):
            paths.append(
                self.copy(extent_file(self.read("Extent", EXTENT), self.read("ExtentCrs", EXTENT), self.context))
            )
        if key != EXTENT and self.has(key):
            paths += self.layer_files(option, key)
        if self.has(f"{key}_RASTER"):
            paths.append(self.raster(self.read("RasterLayer", f"{key}_RASTER")))
        if self.has(f"{key}_FOLDER"):
            paths.append(self.read("File", f"{key}_FOLDER"))
        if self.has(f"{key}_PRODUCT"):
            paths += self.read("FileList", f"{key}_PRODUCT")
        if self.has(f"{key}_PATTERN"):
            paths.append(self.read("String", f"{key}_PATTERN"))
        return paths

    def layer_files(self, option: Record, key: str) -> list[str]:
        if option["type"] == "raster":
            layers = [self.read("RasterLayer", key)] if option["arity"] == "one" else self.read("LayerList", key)
            if not option["flag"]:
                self.layer_names += [layer.name() for layer in layers]
            return [self.raster(layer) for layer in layers]
        source = self.read("Source", key)
        if source is None:
            raise core.QgsProcessingException(self.algorithm.invalidSourceError(self.values, key))
        return [self.copy(features_file(source, self.context))]

    def raster(self, layer: Any) -> str:
        path = raster_file(layer, self.context)
        return path if path == layer.source() else self.copy(path)

    def copy(self, path: str) -> str:
        self.copies.append(path)
        return path
