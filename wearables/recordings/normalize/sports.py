"""Sports as files and Strava name them, under the names that Strava and Intervals.icu share."""

import re

from wearables.basics.text import clean, name_key

# Each sport, then what else it is called: in FIT and Apple Health, by Strava's older numbers, and in its languages.
_NAMES = {
    "Run": "running, 9, lauf, laufen, hardloopsessie, hardlopen, course à pied, carrera, corsa, corrida, бег, забег, "
    "ランニング, 跑步, bieg, løb, löpning, lari, street running, track running",
    "Ride": "cycling, biking, bike, 1, road biking, road cycling, radfahrt, radfahren, fietsrit, vélo, sortie à vélo, "
    "sortie vélo, bicicleta, ciclismo, giro, pedalada, заезд, велосипед, ライド, 骑行, indoor cycling",
    "Swim": "swimming, 16, lap swimming, schwimmen, zwemmen, zwemsessie, natation, natación, nuotata, nuoto, natação, "
    "плавание, заплыв, 水泳, スイム, 游泳",
    "Walk": "walking, 10, spaziergang, gehen, wandeling, wandelen, marche, caminata, camminata, caminhada, ходьба, "
    "ウォーキング, 步行",
    "Hike": "hiking, 4, wanderung, wandern, randonnée, senderismo, excursionismo, escursione, trilha, хайкинг, "
    "ハイキング",
    "VirtualRide": "cycling virtual activity, 17, virtuelle radfahrt, virtuele fietsrit, vélo virtuel, "
    "bicicleta virtual, sortie virtuelle, pedalata virtuale, pedalada virtual, バーチャルライド",
    "VirtualRun": "running virtual activity, virtueller lauf, course virtuelle, carrera virtual, "
    "corsa virtuale, corrida virtual, virtuele hardloopsessie, バーチャルラン",
    "TrailRun": "running trail, trail running, traillauf, trail, carrera de montaña, carrera por montaña, "
    "corrida em trilha, トレイルランニング, トレイルラン",
    "MountainBikeRide": "cycling mountain, mountain biking, cycling downhill, mountainbike-fahrt, mountainbikerit, "
    "sortie en vtt, vtt, bicicleta de montaña, mountain bike, マウンテンバイクライド",
    "GravelRide": "cycling gravel cycling, gravel cycling, gravel-fahrt, gravelrit, sortie gravel, gravel, "
    "bicicleta gravel, グラベルライド",
    "EBikeRide": "e biking, cycling e bike fitness, e-bike-radfahrt, e-bike-fahrt, vélo électrique",
    "EMountainBikeRide": "cycling e bike mountain, e biking e bike mountain",
    "OpenWaterSwim": "swimming open water, open water swimming",
    "WeightTraining": "training strength training, fitness equipment strength training, strength training, "
    "gewichtstraining, krafttraining, krachttraining, entraînement aux poids, musculation, entrenamiento con pesas, "
    "traditional strength training, functional strength training",
    "Workout": "training, fitness equipment, entraînement, entrenamiento, allenamento, treino, тренировка, "
    "cross training, mixed cardio",
    "Yoga": "training yoga, йога, ioga",
    "Pilates": "training pilates, fitness equipment pilates",
    "Elliptical": "fitness equipment elliptical",
    "StairStepper": "fitness equipment stair climbing, stair climbing, stairs, step training",
    "Rowing": "fitness equipment indoor rowing, indoor rowing, rudern, roeien, aviron, remo",
    "NordicSki": "cross country skiing, skilanglauf, langlaufen, ski nordique, ski de fond",
    "AlpineSki": "alpine skiing, ski alpin, alpineskiën, downhill skiing",
    "Snowboard": "snowboarding",
    "Snowshoe": "snowshoeing",
    "IceSkate": "ice skating",
    "InlineSkate": "inline skating",
    "StandUpPaddling": "stand up paddleboarding",
    "Canoeing": "paddling, canoe, paddle sports",
    "RockClimbing": "rock climb, climbing",
    "HighIntensityIntervalTraining": "hiit",
    "Handcycle": "hand cycling",
    "Sail": "sailing",
    "Surfing": "surfing sports",
    "Wheelchair": "wheelchair walk pace, wheelchair run pace",
    "Other": "generic, unknown, all, multisport, swim bike run",
}

_WITH_ONE_NAME = (
    *("BackcountrySki", "Badminton", "Crossfit", "Golf", "Kayaking", "Kitesurf", "Pickleball"),
    *("Racquetball", "RollerSki", "Skateboard", "Soccer", "Squash", "TableTennis", "Tennis"),
    *("Transition", "Velomobile", "VirtualRow", "Windsurf"),
)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name_key(name))


_SPORTS = {_key(name): sport for sport, names in _NAMES.items() for name in (sport, *names.split(", "))}
_SPORTS |= {_key(sport): sport for sport in _WITH_ONE_NAME}


def known_sport(name: str) -> str | None:
    return _SPORTS.get(_key(name))


def sport_named(name: str, kind: str = "") -> str:
    """`kind` is FIT's sub-sport. A sport that is not listed keeps its own name."""
    if sport := known_sport(f"{name} {kind}") or known_sport(name):
        return sport
    words = re.findall(r"[^\W\d_]+", clean(name, 60))
    return "".join(word[0].upper() + word[1:] for word in words) or "Other"
