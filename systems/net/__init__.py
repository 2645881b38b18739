"""Network play for turn-based games: the host runs the rules, and each guest gets only its seat's view.

Start with hosting.py. server.py and client.py are the sockets, and messages.py is what crosses them.
"""
