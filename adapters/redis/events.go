package redis

import (
	"context"
	"encoding/json"

	"github.com/mcpd/mcpd/domain/mcp"
)

func (s *Shared) channel() string { return s.key("events", "sessions") }

// listen returns once the server has taken the subscription. The client renews it after an outage.
func (s *Shared) listen(ctx context.Context) error {
	s.events = s.client.Subscribe(ctx, s.channel())
	if _, err := s.events.ReceiveTimeout(ctx, s.client.Options().ReadTimeout); err != nil {
		return err
	}
	messages := s.events.Channel()
	s.receiving.Go(func() {
		for message := range messages {
			var event mcp.SessionEvent
			if json.Unmarshal([]byte(message.Payload), &event) != nil {
				continue
			}
			s.mu.Lock()
			receivers := s.receivers
			s.mu.Unlock()
			for _, receive := range receivers {
				receive(event)
			}
		}
	})
	return nil
}

// Publish implements ports.Sessions.
func (s *Shared) Publish(ctx context.Context, event mcp.SessionEvent) error {
	text, err := json.Marshal(event)
	if err != nil {
		return err
	}
	return failure(s.client.Publish(ctx, s.channel(), text).Err())
}

// Subscribe implements ports.Sessions.
func (s *Shared) Subscribe(receive func(mcp.SessionEvent)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.receivers = append(s.receivers, receive)
}
