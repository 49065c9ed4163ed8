import json
import os
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor

from support import run_json

import skilllint


def bundles(project):
    """Each bundle's path, its skill's folder, and the stamp in its comment."""
    paths = sorted(project.glob("bundles/*/*.zip"))
    assert paths
    for path in paths:
        with zipfile.ZipFile(path) as archive:
            yield path, project / "skills" / path.stem.rpartition("-")[0], json.loads(archive.comment)


def for_each_bundle(project, check):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda bundle: check(*bundle), bundles(project)))


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return [(entry.filename, entry.external_attr, archive.read(entry)) for entry in archive.infolist()]


def has_our_zlib(path):
    return all(zlib.compress(data, wbits=-15) in path.read_bytes() for _, _, data in contents(path))


def test_each_bundle_verifies(project):
    def verify(path, _, stamp):
        result = run_json("skillpack", "verify", path, "--fingerprint", stamp["fingerprint"], cwd=project)
        assert result["verified"], result["reason"]

    for_each_bundle(project, verify)


def test_each_bundle_imports_whole(project, tmp_path):
    def install(path, skill, stamp):
        into = tmp_path / stamp["target"] / path.stem
        result = run_json("skillpack", "import", path, "--into", into, cwd=project)
        assert (result["status"], result["fingerprint"]) == ("imported", stamp["fingerprint"])
        files = (file for file in (into / skill.name).rglob("*") if file.is_file())
        installed = {
            file.relative_to(into / skill.name).as_posix(): (file.read_bytes(), os.access(file, os.X_OK))
            for file in files
        }
        assert installed == {
            name.removeprefix(f"{skill.name}/"): (data, bool(mode >> 16 & 0o100)) for name, mode, data in contents(path)
        }

    for_each_bundle(project, install)


def test_each_bundle_is_built_again_byte_for_byte(project, tmp_path):
    for path, skill, stamp in bundles(project):
        built = skilllint.build(skill, tmp_path / stamp["target"], target=stamp["target"])
        assert built.fingerprint == skilllint.fingerprint(skill, target=stamp["target"]) == stamp["fingerprint"]
        assert (built.path.name, contents(built.path)) == (path.name, contents(path))
        if has_our_zlib(path):  # zlib-ng, for one, packs the same files into other bytes
            assert built.path.read_bytes() == path.read_bytes()
