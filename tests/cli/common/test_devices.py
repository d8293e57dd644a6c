"""A laptop with a GPU, played by the faulty driver, agrees with a CI machine that has none."""

import pytest

from harness import faulty
from suite_support import add_job, edit, verdict

GPU = "Card 9000"


@pytest.fixture
def laptop(work):
    return {**faulty("laptop"), "GPU_LOG": work / "gpu-was-opened"}


@pytest.mark.parametrize("arguments, variables, kind", [
    ([], {}, "gpu"),
    (["--device", "gpu"], {}, "gpu"),
    (["--device", 0], {}, "gpu"),
    (["--device", "software"], {}, "software"),
    ([], {"GLBAKE_DEVICE": "software"}, "software"),
    (["--device", 1], {"GLBAKE_DEVICE": "gpu"}, "software"),
])
def test_a_device_is_named_by_number_or_kind(work, laptop, arguments, variables, kind):
    info = work.run("info", "--json", *arguments, env={**laptop, **variables}).json
    assert info["kind"] == kind
    assert (info["renderer"] == GPU) == (work / "gpu-was-opened").exists() == (kind == "gpu")


def test_a_named_kind_is_never_replaced_by_the_other(work):
    said = work.run("info", "--device=software", "--backend=egl", env=faulty("gpu"), status=3).err
    assert f"{GPU} is not a software driver" in said
    assert "is not a GPU" in work.run("info", "--device=gpu", env=faulty(""), status=3).err


def test_goldens_from_a_laptop_are_those_of_ci(work, laptop):
    add_job(work, "a")
    assert work.run("test", "--update", env=laptop).err == ""
    assert "llvmpipe" in (work / "golden/a.record").read_text()
    assert verdict(work, "--skip-unchanged")["status"] == "unchanged"
    assert verdict(work, "--skip-unchanged", env=laptop)["status"] == "unchanged"
    assert work.run("mutate", "--json", env=laptop).json["killed"]
    assert not (work / "gpu-was-opened").exists()


def test_each_job_gets_the_kind_that_its_record_names(work, laptop):
    def on_gpu(*arguments, **options):
        jobs = work.run("test", "--json", "-j1", *arguments, **options).json["jobs"]
        return "".join(job["name"] for job in jobs if GPU in job["driver"])

    for name in "abc":
        add_job(work, name)
    add_job(work, "d", test={"drivers": ["Card"]})
    assert on_gpu("--update", "jobs/d.json") == ""
    assert on_gpu("--update", "--device=gpu", "jobs/b.json", env=laptop) == "b"
    assert on_gpu("--update", env=laptop) == "bd"
    assert on_gpu("jobs/a.json", "jobs/b.json", "--device=software", env=laptop) == ""
    assert on_gpu("jobs/a.json", "jobs/b.json", "--device=0", env=laptop) == "ab"
    assert on_gpu("jobs/a.json", "jobs/b.json") == ""


def test_the_command_that_accepts_a_change_keeps_the_device(work, laptop):
    add_job(work, "a")
    work.run("test", "--update")
    edit(work, "jobs/a.frag", "void main() {", "void main() { discard;")
    assert "--update jobs/a.json --device gpu" in work.run("test", "--device=gpu", env=laptop,
                                                           status=1).out


def test_with_no_software_driver_new_goldens_come_with_a_warning(work):
    add_job(work, "a")
    first, again = (work.run("test", "--update", "--backend=egl", env=faulty("gpu"))
                    for _ in range(2))
    assert "no software driver here" in first.out + first.err
    assert "warning" not in again.out + again.err
