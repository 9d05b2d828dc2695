import shutil

import pytest

from support import COUPON_REPORT, Project
from waypost_model.localize.model import SHIPPED, SIGNALS_VERSION, shipped_model
from waypost_server.workspace.caches import cache_for
from waypost_server.workspace.trained_models import adopt, models_home


def is_trained(project):
    return project.json("status")["folders"][0]["trained"]


def test_a_model_survives_the_cache_a_move_and_a_new_worktree_and_is_not_another_projects(shop, tmp_path, cache):
    adopt(shop.root, shipped_model())
    moved = Project(shop.root.rename(tmp_path / "moved"))
    other = Project(tmp_path / "other").write("=== A.java\nclass A {}")
    other.commit("Start")
    assert not other.json("index")["folders"][0]["trained"]
    shutil.rmtree(cache)
    assert moved.json("index", "--rebuild")["folders"][0]["trained"]
    moved.git("worktree", "add", str(tmp_path / "tree"))
    assert is_trained(Project(tmp_path / "tree"))
    moved.run("train", "--forget")
    assert not is_trained(moved)


def test_a_model_of_version_0_3_0_is_kept_and_asks_for_training_even_if_its_folder_was_away(shop, tmp_path, cache):
    shutil.copy(SHIPPED, cache_for(shop.root) / "model-0.2.0.npz")
    expected = shop.root.rename(tmp_path / "away")
    Project(tmp_path / "other").write("=== A.java\nclass A {}").json("index")
    expected.rename(shop.root)
    assert "Run `waypost train` again" in shop.json("localize", "--text", COUPON_REPORT)["notes"][0]
    assert len(list(models_home().iterdir())) == 1
    assert not list(cache.glob("*/model-*"))


@pytest.mark.parametrize("fault", ["damaged", "older version"])
def test_falling_back_to_the_shipped_model_is_said_and_deletes_nothing(shop, fault):
    adopt(shop.root, shipped_model())
    (file,) = models_home().iterdir()
    if fault == "damaged":
        file.write_bytes(file.read_bytes()[:5000])
    else:
        file = file.rename(str(file).replace(SIGNALS_VERSION, "0.1.0"))
    answer = shop.json("localize", "--text", COUPON_REPORT)
    assert answer["files"]
    assert fault in answer["notes"][0]
    assert "waypost train" in answer["notes"][0]
    assert file.exists()
