"""Magic City's own players."""

from strategies.magic_city import styles
from strategies.magic_city.learned import LEARNED

STRATEGIES = (*styles.STRATEGIES, LEARNED)
