package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"regexp"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/state"
)

// Traces makes spans by the GenAI conventions. A nil one does nothing. It is safe for concurrent use.
type Traces struct {
	provider *sdk.TracerProvider

	mu sync.Mutex
	// open has each working conversation's spans, by thread or by call.
	open map[string]map[string]trace.Span
}

// NewTraces returns nil unless endpoint, or one of OpenTelemetry's variables, names a collector.
func NewTraces(ctx context.Context, endpoint, version string) (*Traces, error) {
	address := collectorAddress(endpoint)
	if address == "" {
		return nil, nil
	}
	identity := resource.WithAttributes(attribute.String("service.name", "werkbank"), attribute.String("service.version", version))
	service, err := resource.New(ctx, identity, resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { slog.Warn("cannot export traces", "error", err) }))
	provider := sdk.NewTracerProvider(sdk.WithBatcher(newExporter(address)), sdk.WithResource(service))
	return &Traces{provider: provider, open: map[string]map[string]trace.Span{}}, nil
}

// Close sends what is left, if the collector is quick.
func (t *Traces) Close() {
	if t != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = t.provider.Shutdown(ctx) // the error handler has heard of it
	}
}

// Observe makes one trace of each stretch in which a run works. With no events, the conversation has been closed.
func (t *Traces) Observe(conversation state.Summary, events []event.Event) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(events) == 0 {
		t.endAll(conversation.ID, time.Now())
	}
	for _, e := range events {
		if e.Run != "" {
			t.take(conversation, e)
		}
	}
}

// A model can call a tool by any name, and that may be content.
var toolName = regexp.MustCompile(`^[\w-]{1,64}$`)

func (t *Traces) take(conversation state.Summary, e event.Event) {
	if t.open[conversation.ID] == nil {
		t.open[conversation.ID] = map[string]trace.Span{}
	}
	open, text := t.open[conversation.ID], attribute.String
	start := func(parent trace.Span, operation, subject string, attributes ...attribute.KeyValue) trace.Span {
		at, kind := e.Time, trace.SpanKindInternal
		if call, ok := e.Data.(*event.ModelCalled); ok && operation == "chat" { // its event comes at its end
			at, kind = at.Add(-time.Duration(call.Milliseconds)*time.Millisecond), trace.SpanKindClient
		}
		_, span := t.provider.Tracer("werkbank").Start(trace.ContextWithSpan(context.Background(), parent), operation+" "+subject,
			trace.WithTimestamp(at), trace.WithSpanKind(kind), trace.WithAttributes(attributes...),
			trace.WithAttributes(text("gen_ai.operation.name", operation), text("gen_ai.conversation.id", conversation.ID)))
		return span
	}
	thread := func() trace.Span { // after a wait or a restart, a sub-agent's own span is gone
		if open[event.Main] == nil {
			open[event.Main] = start(nil, "invoke_agent", conversation.Agent,
				text("gen_ai.agent.name", conversation.Agent), text("werkbank.run", e.Run))
		}
		return cmp.Or(open[e.Thread], open[event.Main])
	}
	tool := func(call, name, cell string) trace.Span {
		if !toolName.MatchString(name) {
			name = "unknown"
		}
		if open["call "+call] == nil {
			open["call "+call] = start(cmp.Or(open["call "+cell], thread()), "execute_tool", name,
				text("gen_ai.tool.name", name), text("gen_ai.tool.call.id", call))
		}
		return open["call "+call]
	}
	end := func(key string, span trace.Span, failure string) {
		delete(open, key)
		if span == nil {
			return
		} else if failure != "" {
			span.SetStatus(codes.Error, "")
			span.SetAttributes(text("error.type", failure))
		}
		span.End(trace.WithTimestamp(e.Time))
	}
	failures := map[string]string{event.Failed: event.Failed}
	switch data := e.Data.(type) {
	case *event.RunStarted, *event.RunResumed:
		thread()
	case *event.ModelCalled:
		end("", start(thread(), "chat", data.Model,
			text("gen_ai.provider.name", data.Provider), text("gen_ai.request.model", data.Model), text("werkbank.purpose", data.Purpose),
			attribute.Int("gen_ai.usage.input_tokens", data.InputTokens), attribute.Int("gen_ai.usage.output_tokens", data.OutputTokens),
			attribute.Int("gen_ai.usage.cache_read.input_tokens", data.CachedTokens)), data.Failure)
	case *event.ToolStarted:
		tool(data.Call, data.Name, data.Parent)
	case *event.ToolFinished:
		end("call "+data.Call, tool(data.Call, data.Name, data.Parent), map[bool]string{true: "tool_error"}[data.Error != ""])
	case *event.SubagentStarted:
		name := cmp.Or(data.Type, "general-purpose")
		open[e.Thread] = start(cmp.Or(open["call "+data.Call], thread()), "invoke_agent", name, text("gen_ai.agent.name", name))
	case *event.SubagentFinished:
		end(e.Thread, open[e.Thread], failures[data.Status])
	case *event.RunFinished:
		end(event.Main, thread(), failures[data.Status])
		t.endAll(conversation.ID, e.Time)
	case *event.RunSuspended:
		t.endAll(conversation.ID, e.Time)
	}
}

func (t *Traces) endAll(conversation string, at time.Time) {
	for _, span := range t.open[conversation] {
		span.End(trace.WithTimestamp(at))
	}
	delete(t.open, conversation)
}
