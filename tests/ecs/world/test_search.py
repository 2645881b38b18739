import tidewright as tw


def test_the_shortest_ways_come_nearest_first_and_leave_out_what_cannot_be_reached():
    roads = {"a": "bd", "b": "ac", "c": "e", "d": "de", "e": "", "island": "a"}
    found = tw.distances_from("a", roads.get)
    assert list(found.items()) == [("a", 0), ("b", 1), ("d", 1), ("c", 2), ("e", 2)]
    assert tw.distances_from("e", roads.get) == {"e": 0}
