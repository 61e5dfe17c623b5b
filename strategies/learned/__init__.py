"""`learned`, for every game: a small network, and the self-play that trains it.

It is an actor-critic with one network for the policy and the values. Read it in this order:

    network.py       facts in; a score for each move (the policy) and two values out
    player.py        what it observes, and how it picks a move at the table
    actor_critic.py  rollouts, their advantages, and the gradient
    trainer.py       the schedule, Adam, and the training loop
    numbering.py     knowing cards and moves again after an edit, and a card's traits

`experiments/training` decides when it trains and for what, in which stages, and evaluates them.

Each fact picks a row of 64 numbers. The rows are added, pass a second layer, and score each move by
the rows of its tags. Magic City's cards are known by what they say and not by their names, so an
edited card starts from what its verbs are worth.

A step of training has about 8,192 moves, and each stage has so many steps. The reward moves from
the margin towards the win. An entropy bonus and a log barrier keep it trying other moves. Games are
shared between the experiment's points (up to 128, evenly spread) and its questions' cases, and are
cut off after 20,000 moves. All arithmetic is in whole numbers or has a fixed order, so threads and
processors do not matter.

These commands train weights to ship as `strategies/GAME/learned*.json`:

    balance train lost-cities-training --strategy learned --out lost-cities/learned.json
    balance train magic-city-training --strategy learned --out learned.json
    balance train magic-city-training --strategy learned --set cards=plain --effort 4
        --out learned-plain.json
    balance train magic-city-training --strategy learned-2 --effort 3 --out learned-2.json
    balance train magic-city-training --strategy learned-3 --effort 3 --out learned-3.json
"""
