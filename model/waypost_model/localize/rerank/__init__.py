"""Step 4: order the candidates with small fitted networks, and calibrate their scores."""
