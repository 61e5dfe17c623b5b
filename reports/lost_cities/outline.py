"""What Lost Cities adds to the report of any game."""

from reports.lost_cities import expeditions, handshakes
from reports.outline import Outline

OUTLINE = Outline(
    (handshakes.handshake_section, handshakes.expedition_section),
    expeditions.FIGURES,
    headlines=(handshakes.HANDSHAKE_RISK,),
)
