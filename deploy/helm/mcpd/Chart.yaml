apiVersion: v2
name: mcpd
description: Records what LLM agents do, and redacts before it writes
type: application
version: 0.1.0
kubeVersion: ">=1.27.0-0"
