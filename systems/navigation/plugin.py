"""Adds navigation to a tree."""

from tidewright.ecs.scene.internal import entity_of, is_simulated
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.schedule import Stage
from tidewright.systems.navigation import soundings
from tidewright.systems.navigation.agent import AGENTS, BUDGET, plan_for
from tidewright.systems.navigation.path import PATHS
from tidewright.systems.navigation.planner import Navigation, Planner, top_down_waters


class NavigationSystem(System):
    """Keeps the soundings fresh, plans for the agents that wait, and keeps followers on their paths."""

    stage = Stage.INPUT  # ahead of the scripts, which plan at once with whatever budget is left
    runs_while_paused = True

    def update(self, delta: float) -> None:
        agents = list(filter(is_simulated, self.tree.get_nodes_in_group(AGENTS)))
        if self.world.has_resource(Navigation):
            state = self.world.resource(Navigation)
            state.spent = max(state.spent - BUDGET, 0)
            if state.soundings and self.tree.tick % soundings.PERIOD == 0:
                afloat = any(agent.draft for agent in agents)
                state.soundings = {
                    entity_of(water): soundings.sound_again(water, old)
                    for water in top_down_waters(self.tree)
                    if afloat and (old := state.soundings.get(entity_of(water)))
                }
        if agents:
            plan_for(agents)
        for path in self.tree.get_nodes_in_group(PATHS):
            path._heed_curve()


def navigation_plugin(tree: Tree) -> None:
    """It needs the physics plugin."""
    tree.world.add_resource(Planner(tree))
    tree.add_system(NavigationSystem())
