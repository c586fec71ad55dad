"""Files that hold layers as QGIS shows them."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from osgeo import gdal
from qgis import core

LONGEST_NAME = 60
POINTS_ON_A_SIDE = 32


def file_name_of(name: str) -> str:
    """Messages and titles show it, so it is as near to the layer's name as a file's can be."""
    return re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", name)[:LONGEST_NAME].strip(". ") or "layer"


def holds_ids(features: list[Any], field: int) -> bool:
    """A feature that has not been saved has no number there yet."""
    return all(feature[field] == feature.id() or feature.id() < 0 for feature in features)


def with_ids_first(features: list[Any], fields: Any) -> Any:
    """Gives the features their ids as a first value, and returns their new fields. In any other place, QGIS 3.44 would
    write the id over the first field."""
    name = "fid"
    while fields.lookupField(name) >= 0 and not holds_ids(features, fields.lookupField(name)):
        name += "_"
    others = [place for place in range(fields.count()) if place != fields.lookupField(name)]
    for feature in features:
        feature.setAttributes([feature.id(), *(feature[place] for place in others)])
    extended = core.QgsVectorLayer(f"None?field={name}:long", "", "memory").fields()
    for place in others:
        extended.append(fields[place])
    return extended


def without_placeholders(feature: Any, fields: Any) -> Any:
    """An unsaved feature has a text such as "Autogenerate" where its database will put a number."""
    for place, value in enumerate(feature.attributes() if feature.id() < 0 else []):
        if isinstance(value, str) and fields[place].isNumeric() and not re.fullmatch(r"[-+.\d]+", value):
            feature.setAttribute(place, None)
    return feature


def write_features(path: str, features: Iterable[Any], like: Any, options: Any, transforms: Any) -> None:
    """`like` has the fields, the type of geometry and the CRS."""
    writer = core.QgsVectorFileWriter.create(path, *like, transforms, options)
    if writer.hasError() or not all(writer.addFeature(without_placeholders(feature, like[0])) for feature in features):
        raise core.QgsProcessingException(f"cannot write {Path(path).name}: {writer.errorMessage()}")


def features_file(source: Any, context: Any) -> str:
    """A copy of the features as QGIS shows them, with their ids, and its selection, filter, unsaved edits and CRS."""
    unchecked = core.QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
    features = list(source.getFeatures(core.QgsFeatureRequest(), unchecked))
    fields = with_ids_first(features, source.fields())
    path = str(core.QgsProcessingUtils.generateTempFilename(file_name_of(source.sourceName()) + ".gpkg"))
    options = core.QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerOptions = "GPKG", [f"FID={fields[0].name()}", "SPATIAL_INDEX=NO"]
    write_features(path, features, (fields, source.wkbType(), source.sourceCrs()), options, context.transformContext())
    return path


def extent_file(rectangle: Any, crs: Any, context: Any) -> str:
    """Its sides have many points, since they bend in another CRS."""
    layer = core.QgsVectorLayer("Polygon", "Extent", "memory")
    layer.setCrs(crs)
    feature = core.QgsFeature()
    feature.setGeometry(core.QgsGeometry.fromRect(rectangle).densifyByCount(POINTS_ON_A_SIDE))
    layer.dataProvider().addFeature(feature)
    return features_file(core.QgsProcessingFeatureSource(layer, context), context)


def temporary_file(layer: Any, ending: str) -> str:
    """Named like the layer's own file, whose name may name its band or its map."""
    stem = Path(layer.source()).stem if layer.providerType() == "gdal" else layer.name()
    return str(core.QgsProcessingUtils.generateTempFilename(file_name_of(stem) + ending))


def copy_pixels(layer: Any, context: Any) -> str:
    provider, path = layer.dataProvider(), temporary_file(layer, ".tif")
    pipe, nuller = core.QgsRasterPipe(), core.QgsRasterNuller()
    pipe.set(provider.clone())
    for band in range(1, layer.bandCount() + 1):
        nuller.setNoData(band, provider.userNoDataValues(band))
    pipe.insert(1, nuller)
    size = provider.xSize(), provider.ySize()
    writer = core.QgsRasterFileWriter(path)
    if provider.dataType(1) not in (core.Qgis.DataType.ARGB32, core.Qgis.DataType.ARGB32_Premultiplied):
        # QGIS 3.44 renamed it. Without the option, GDAL makes the last of four 8-bit bands an alpha band.
        set_options = getattr(writer, "setCreationOptions", None) or writer.setCreateOptions
        set_options(["PHOTOMETRIC=MINISBLACK"])
    place = provider.extent(), layer.crs(), context.transformContext()
    if 0 in size or writer.writeRaster(pipe, *size, *place) != core.QgsRasterFileWriter.WriterError.NoError:
        raise core.QgsProcessingException(f"cannot read the pixels of {layer.name()}; export it as a GeoTIFF first")
    return path


def nodata_values(provider: Any, band: int) -> set[float] | None:
    """Those that QGIS hides; none if it hides a whole range."""
    ranges = provider.userNoDataValues(band)
    if any(span.min() != span.max() for span in ranges):
        return None
    declared = provider.sourceHasNoDataValue(band) and provider.useSourceNoDataValue(band)
    return {span.min() for span in ranges} | ({provider.sourceNoDataValue(band)} if declared else set())


def raster_file(layer: Any, context: Any) -> str:
    """The layer's own file, unless the project changes its nodata or CRS, or it has none, as a virtual raster."""
    provider, bands = layer.dataProvider(), range(1, layer.bandCount() + 1)
    if layer.providerType() != "gdal":
        return copy_pixels(layer, context)
    own_nodata = any(
        provider.userNoDataValues(band) or provider.sourceHasNoDataValue(band) > provider.useSourceNoDataValue(band)
        for band in bands
    )
    own_crs = layer.crs().isValid() and layer.crs() != provider.crs()
    if not own_nodata and not own_crs:
        return str(layer.source())

    hidden = [nodata_values(provider, band) for band in bands]
    path = temporary_file(layer, ".vrt")
    fits_vrt = all(values is not None and len(values) <= 1 for values in hidden)
    original = gdal.Open(layer.source())
    view = gdal.Translate(path, original if fits_vrt else copy_pixels(layer, context), format="VRT")
    if own_crs:
        view.SetProjection(layer.crs().toWkt())
    for number, values in zip(bands, hidden, strict=True):
        band, source = view.GetRasterBand(number), original.GetRasterBand(number)
        if not fits_vrt:
            band.SetDescription(source.GetDescription())
            band.SetColorInterpretation(source.GetColorInterpretation())
            band.SetColorTable(source.GetColorTable())
            band.SetCategoryNames(source.GetCategoryNames() or [])
        elif values:
            band.SetNoDataValue(*values)
        else:
            band.DeleteNoDataValue()
    view.FlushCache()
    return path
