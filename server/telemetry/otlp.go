package telemetry

import (
	"encoding/binary"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdk "go.opentelemetry.io/otel/sdk/trace"
)

// message is a protocol buffer. The few that traces need are written here, because the generated ones bring all of gRPC
// into the build. The fields' numbers are those of opentelemetry/proto/trace/v1/trace.proto and common/v1/common.proto.
type message []byte

const (
	wireVarint  = 0
	wireFixed64 = 1
	wireBytes   = 2
)

func (m *message) tag(field, wireType uint64) { *m = binary.AppendUvarint(*m, field<<3|wireType) }

func (m *message) varint(field, value uint64) {
	m.tag(field, wireVarint)
	*m = binary.AppendUvarint(*m, value)
}

func (m *message) fixed64(field, value uint64) {
	m.tag(field, wireFixed64)
	*m = binary.LittleEndian.AppendUint64(*m, value)
}

func (m *message) bytes(field uint64, value []byte) {
	m.tag(field, wireBytes)
	*m = binary.AppendUvarint(*m, uint64(len(value)))
	*m = append(*m, value...)
}

// text repairs invalid UTF-8, for which a collector would refuse the whole batch.
func (m *message) text(field uint64, value string) {
	m.bytes(field, []byte(strings.ToValidUTF8(value, "\uFFFD")))
}

// attributes writes KeyValues. Traces makes only integers and strings.
func (m *message) attributes(field uint64, attributes []attribute.KeyValue) {
	for _, a := range attributes {
		var value, pair message
		if a.Value.Type() == attribute.INT64 {
			value.varint(3, uint64(a.Value.AsInt64()))
		} else {
			value.text(1, a.Value.String())
		}
		pair.text(1, string(a.Key))
		pair.bytes(2, value)
		m.bytes(field, pair)
	}
}

// encodeSpans returns an ExportTraceServiceRequest for spans, at least one, that share their resource and their tracer.
func encodeSpans(spans []sdk.ReadOnlySpan) message {
	var resource, scope, scopeSpans, resourceSpans, request message
	resource.attributes(1, spans[0].Resource().Attributes())
	scope.text(1, spans[0].InstrumentationScope().Name)
	scopeSpans.bytes(1, scope)
	for _, span := range spans {
		scopeSpans.bytes(2, encodeSpan(span))
	}
	resourceSpans.bytes(1, resource)
	resourceSpans.bytes(2, scopeSpans)
	request.bytes(1, resourceSpans)
	return request
}

func encodeSpan(span sdk.ReadOnlySpan) (m message) {
	traceID, spanID, parentID := span.SpanContext().TraceID(), span.SpanContext().SpanID(), span.Parent().SpanID()
	m.bytes(1, traceID[:])
	m.bytes(2, spanID[:])
	if parentID.IsValid() {
		m.bytes(4, parentID[:])
	}
	m.text(5, span.Name())
	m.varint(6, uint64(span.SpanKind()))
	m.fixed64(7, uint64(span.StartTime().UnixNano()))
	m.fixed64(8, uint64(span.EndTime().UnixNano()))
	m.attributes(9, span.Attributes())
	m.varint(10, uint64(span.DroppedAttributes()))
	var status message
	if span.Status().Code == codes.Error {
		status.varint(3, 2) // the protocol numbers its codes differently
	}
	m.bytes(15, status)
	return m
}
