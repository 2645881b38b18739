import esper
import pytest

import tidewright as tw

log = []


class Traced(tw.Node):
    def _enter_tree(self):
        log.append(("enter", self.name))

    def _ready(self):
        log.append(("ready", self.name))

    def _input(self, event):
        log.append(("input", self.name))

    def _physics_process(self, delta):
        log.append(("physics", self.name))

    def _process(self, delta):
        log.append(("process", self.name))

    def _exit_tree(self):
        log.append(("exit", self.name))


@pytest.fixture
def family():
    log.clear()
    a, b = Traced("A", children=[Traced("A1"), Traced("A2")]), Traced("B", children=[Traced("B1")])
    return Traced("R", children=[a, b])


def order(callback):
    return " ".join(name for called, name in log if called == callback)


def test_callbacks_run_in_godots_order(tree, family):
    tree.root.add_child(family)
    tw.Input.action_press("fire")
    tree.step()
    tree.process_frame(0.01)
    tree.root.remove_child(family)
    assert order("enter") == order("physics") == order("process") == "R A A1 A2 B B1"
    assert order("ready") == "A1 A2 A B1 B R"
    assert order("input") == order("exit") == "B1 B A2 A1 A R"
    phases = list(dict.fromkeys(called for called, _ in log))
    assert phases == ["enter", "ready", "input", "physics", "process", "exit"]


def test_adding_again_repeats_enter_but_not_ready(tree, family):
    tree.root.add_child(family)
    tree.root.remove_child(family)
    log.clear()
    tree.root.add_child(family)
    assert (order("enter"), order("ready")) == ("R A A1 A2 B B1", "")


def test_queue_free_waits_for_deferred_calls_and_may_be_repeated(tree, family):
    tree.root.add_child(family)
    a = family.get_node("A")
    entity = a.get_node("A1").entity
    a.queue_free()
    a.queue_free()
    family.call_deferred(lambda: log.append(("deferred", str(tw.is_instance_valid(a)))))
    assert a in family.get_children()
    tree.step()
    assert (order("deferred"), order("exit")) == ("True", "A2 A1 A")
    assert [child.name for child in family.get_children()] == ["B"]
    assert not esper.entity_exists(entity)
    with pytest.raises(tw.FreedError, match="freed node 'A'"):
        a.get_children()


def test_a_child_added_while_entering_is_ready_before_its_parent(tree):
    class Builder(Traced):
        def _enter_tree(self):
            self.add_child(Traced("Late"))

    log.clear()
    tree.root.add_child(Builder("Builder", children=[Traced("Early")]))
    assert order("ready") == "Early Late Builder"


def test_priority_comes_before_tree_order(tree, family):
    tree.root.add_child(family)
    tree.step()
    log.clear()
    family.get_node("B/B1").process_physics_priority = -1
    family.move_child(family.get_node("B"), 0)
    tree.step()
    assert order("physics") == "B1 R B A A1 A2"


def test_pause_obeys_process_modes(tree, family):
    tree.root.add_child(family)
    family.get_node("A").process_mode = tw.ProcessMode.ALWAYS
    family.get_node("A/A2").process_mode = tw.ProcessMode.DISABLED
    family.get_node("B/B1").process_mode = tw.ProcessMode.WHEN_PAUSED
    tree.step()
    assert order("physics") == "R A A1 B"
    log.clear()
    tree.paused = True
    tree.step()
    assert order("physics") == "A A1 B1"


def test_paths(tree, family):
    tree.root.add_child(family)
    a2, b1 = family.get_node("A/A2"), family.get_node("/root/R/B/B1")
    b1.unique_name_in_owner = True
    assert a2.get_node("../../B/B1") is a2.get_node("%B1") is b1
    assert b1.get_path() == "/root/R/B/B1"
    with pytest.raises(tw.InvalidValueError, match=r"no child 'A22'\. Did you mean 'A2'"):
        family.get_node("A/A22")


def test_clashing_names_are_numbered(tree):
    assert [tree.root.add_child(tw.Node("Buoy")).name for _ in range(3)] == ["Buoy", "Buoy2", "Buoy3"]


def test_misplaced_children_are_refused(family):
    with pytest.raises(tw.InvalidValueError, match="beneath itself"):
        family.get_node("A").add_child(family)
    with pytest.raises(tw.InvalidValueError, match="already has a place"):
        family.add_child(family.get_node("A/A1"))
    with pytest.raises(tw.InvalidValueError, match=r"no property 'positon'\. Did you mean 'position'"):
        tw.Node2D(positon=(1, 2))


def test_transforms_compose_and_survive_reparenting(tree):
    child = tw.Node2D(position=(1, 0))
    tree.root.add_child(
        tw.Node2D(position=(10, 0), rotation=1.5707963267948966, scale=(2, 2), children=[child])
    )
    assert child.global_position == pytest.approx((10, 2))
    child.reparent(tree.root.add_child(tw.Node2D(position=(3, 3), scale=(-1, 1))))
    assert child.global_position == pytest.approx((10, 2))
    assert child.position == pytest.approx((-7, -1))


def test_change_scene_waits_for_the_tick_and_keeps_autoloads(tree, family):
    class Door(tw.Node):
        def _physics_process(self, delta):
            self.get_tree().change_scene(family)
            assert self.get_tree().current_scene is self

    tree.root.add_child(tw.Node("Autoload"))
    tree.change_scene(Door())
    tree.step()
    assert [child.name for child in tree.root.get_children()] == ["Autoload", "R"]


class Meddler(tw.Node2D):
    """Edits the tree at random from every callback."""

    budget = 0

    def meddle(self):
        tree = Meddler.tree
        if Meddler.budget > 0 and tree.rng.randf() < 0.4:
            Meddler.budget -= 1
            edit_at_random(tree)

    def _physics_process(self, delta):
        self.meddle()

    _enter_tree = _ready = _exit_tree = meddle


def edit_at_random(tree):
    nodes, rng = tree.root.find_children(Meddler), tree.rng
    target = rng.pick([tree.root, *nodes])
    action = rng.randi_range(0, 7) if nodes else 0
    node = rng.pick(nodes) if nodes else None
    try:
        if action <= 2:
            target.add_child(Meddler(children=[Meddler()], groups=["all"]))
        elif action == 3:
            node.get_parent().remove_child(node)
        elif action == 4:
            node.queue_free()
        elif action == 5:
            node.free()
        elif action == 6:
            node.reparent(target)
        else:
            node.get_parent().move_child(node, 0)
    except (tw.InvalidValueError, tw.FreedError):
        pass  # such as moving a node beneath itself


@pytest.mark.parametrize("seed", range(40))
def test_random_edits_from_inside_callbacks_leave_no_stale_entity(seed):
    with tw.SceneTree(seed) as tree:
        Meddler.tree = tree
        for _ in range(25):
            Meddler.budget = 8
            edit_at_random(tree)
            tree.step()
            nodes = [tree.root, *tree.root.find_children(tw.Node)]
            assert sorted(esper.get_entities()) == sorted(node.entity for node in nodes)
            assert tree.world.view(tw.Transform).entities.tolist() == sorted(n.entity for n in nodes[1:])
            assert tree.get_nodes_in_group("all") == [node for node in nodes if node.is_in_group("all")]
        Meddler.budget = 0


async def _waits(self, delta):
    pass


@pytest.mark.parametrize(
    ("base", "body", "cause"),
    [
        (tw.Node2D, {"_draw": lambda self: None}, r"def _draw\(self, canvas\)"),
        (tw.Node, {"_physics_process": lambda self: None}, r"def _physics_process\(self, delta\)"),
        (tw.Node, {"_process": _waits}, "cannot be async"),
        (tw.Node, {"sank": tw.Signal[int]}, r"sank = tw.Signal\[int\]\(\)"),
        (tw.Node, {"sank": tw.Signal}, "end the signal with"),
        (tw.Component, {"left": 5.0}, "left: float = 5.0"),
    ],
)
def test_habits_from_godot_are_corrected_where_the_class_is_defined(base, body, cause):
    with pytest.raises(tw.InvalidValueError, match=cause):
        type("Raft", (base,), body)


def test_writing_part_of_a_vector_says_what_to_write_instead():
    raft = tw.Node2D(position=(1, 2))
    with pytest.raises(AttributeError, match=r"self.position \+= \(1, 0\)"):
        raft.position.x += 1
    assert raft.position == (1, 2)


class EarlySystem(tw.System):
    stage = tw.Stage.INPUT

    def update(self, delta):
        pass


class SystemSwitcher(tw.Node):
    ticks = 0

    def _physics_process(self, delta):
        self.ticks += 1
        if self.ticks == 2:
            self.get_tree().add_system(EarlySystem())
        if self.ticks == 4:
            self.get_tree().remove_system(EarlySystem)


def test_adding_or_removing_a_system_in_a_tick_repeats_and_skips_no_other(tree):
    switcher, timer = tree.root.add_child(SystemSwitcher()), tree.create_timer(1.0)
    tree.step(6)
    assert (switcher.ticks, tree.tick, timer.time_left) == (6, 6, pytest.approx(0.9))
