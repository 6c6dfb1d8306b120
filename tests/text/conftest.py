import pytest

from aligner.encoder import MINILM, Encoder


@pytest.fixture(scope="session")
def encoder():
    return Encoder(MINILM)


@pytest.fixture(scope="session")
def wind_text():
    return [
        "A wind turbine converts the kinetic energy of the wind into electricity.",
        "Modern wind turbines have three rotor blades and a nacelle.",
        "The nacelle holds the gearbox and the generator.",
        "Each rotor blade is shaped like an airfoil.",
        "The tip speed ratio (TSR) compares the speed of the rotor blades with the wind speed.",
        "A high TSR makes the wind turbine noisy.",
        "Engineers choose the tip speed ratio for each site.",
        "The tip speed ratio falls in a gust.",
        "A low tip speed ratio wastes energy.",
        "The drive train links the rotor to the generator.",
        "A failure of the drivetrain stops the Wind Turbine for a week.",
        "The gearbox is the heaviest part of the drive train.",
        "Figure 3 shows other examples from last year.",
        "The gearbox raises the speed of the shaft for the generator.",
        *["Click here to accept the privacy notice."] * 30,
    ]
