import os
import shutil
import sys
import sysconfig
import zipfile

from support import ROOT, run, write_skill


def test_a_wheel_holds_two_packages_and_works_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist"))
    offline = ("--quiet", "--no-index", "--no-deps", "--no-cache-dir")
    built = run(sys.executable, "-m", "pip", "wheel", *offline, "--no-build-isolation", "-w", tmp_path, source)
    assert built.returncode == 0, built.stderr
    (wheel,) = tmp_path.glob("skilllint_toolkit-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        archive.extractall(site)

    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"skilllint", "skillpack"}
    homes = {"skilllint": "", "skillpack": "", "rules": "skilllint/", "builtin": "skillpack/"}
    for folder, prefix in homes.items():
        files = (file for file in (source / folder).rglob("*") if file.is_file())
        assert {prefix + file.relative_to(source).as_posix() for file in files} <= names

    # -S leaves out the editable install, so only the dependencies come from this environment.
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    skill = write_skill(tmp_path, files={"scripts/a.sh": "zfs destroy tank/a\n"}, metadata={"lucia.tier": "read"})

    def output(*words):
        return run(sys.executable, "-S", *words, cwd=skill, env=env).stdout

    assert output("-c", "import skilllint; print(skilllint.__file__)").startswith(str(site))
    assert "error[write-in-read-tier]: `zfs destroy`" in output("-m", "skilllint", "check")
    assert "write-in-read-tier" in output("-m", "skilllint", "rules")
    assert "skill-authoring" in output("-m", "skillpack", "show", "skill-authoring")
