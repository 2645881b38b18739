import tidewright as tw


def test_a_negative_zero_stays_so_whatever_moves_beside_it(tree):
    still = tree.world.spawn(tw.Transform(), tw.Velocity(linear=(1, 0))) + 1
    tree.world.spawn(tw.Transform(rotation=-0.0))
    tree.world.spawn(tw.Transform(), tw.Velocity(linear=(1, 0)))
    tree.step()
    assert str(tree.world.get(still, tw.Transform).rotation) == "-0.0"
