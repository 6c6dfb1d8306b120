# Add this file with a second -f to run the model on an NVIDIA GPU.
services:
  model-worker:
    image: termbank:gpu
    build: {context: .., dockerfile: docker/Dockerfile, target: gpu}
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}
