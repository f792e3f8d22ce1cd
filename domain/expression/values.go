package expression

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/mcpd/mcpd/domain/value"
)

// object and list remember their JSON, so that what an expression only passes on keeps its order and every digit.
type (
	object struct {
		traits.Mapper
		source value.Object
	}
	list struct {
		traits.Lister
		source value.Array
	}
)

// adapter converts JSON to CEL a level at a time, as far as one evaluation looks.
// What is large it converts once, since CEL counts an access as one operation.
type adapter struct {
	objects   map[*value.Member]object
	numbers   map[textID]ref.Val
	converted int // about the bytes of those
}

// textID tells a text by its place, since hashing would read all of it.
type textID struct {
	start  *byte
	length int
}

func (a *adapter) NativeToValue(native any) ref.Val {
	switch v := native.(type) {
	case nil, value.Null:
		return types.NullValue
	case value.Bool:
		return types.Bool(v)
	case value.String:
		return types.String(v)
	case value.Number:
		return a.number(string(v))
	case value.Array:
		return list{types.NewList(a, v), v}
	case value.Object:
		return a.object(v)
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}

func (a *adapter) object(source value.Object) object {
	const perMember, worthKeeping = 16, 256
	if len(source) > 0 && a.objects[&source[0]].source != nil {
		return a.objects[&source[0]]
	}
	members, size := make(map[string]any, len(source)), 0
	for _, member := range source {
		members[member.Key] = member.Value
		size += perMember + len(member.Key)
	}
	converted := object{types.NewStringInterfaceMap(a, members), source}
	if size >= worthKeeping {
		if a.objects == nil {
			a.objects = map[*value.Member]object{}
		}
		a.objects[&source[0]] = converted
		a.converted += size
	}
	return converted
}

func (a *adapter) number(text string) ref.Val {
	const worthKeeping = 32
	if len(text) < worthKeeping {
		return number(text)
	}
	id := textID{unsafe.StringData(text), len(text)}
	if a.numbers[id] == nil {
		if a.numbers == nil {
			a.numbers = map[textID]ref.Val{}
		}
		a.numbers[id] = number(text)
		a.converted += len(text)
	}
	return a.numbers[id]
}

func number(text string) ref.Val {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return types.Int(n)
	}
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return types.Uint(n)
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
		return types.Double(n)
	}
	return bigNumber(text)
}

// bigNumber fits none of CEL's types. It can be passed on and compared for equality, and is never rounded.
type bigNumber string

var bigNumberType = types.NewOpaqueType("big_number")

func (n bigNumber) Type() ref.Type              { return bigNumberType }
func (n bigNumber) Value() any                  { return string(n) }
func (n bigNumber) Equal(other ref.Val) ref.Val { return types.Bool(other == ref.Val(n)) }

func (n bigNumber) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return bigNumberType
	}
	return types.NewErr("a number of over 64 bits cannot be converted")
}

func (n bigNumber) ConvertToNative(reflect.Type) (any, error) {
	return nil, errors.New("a number of over 64 bits cannot be converted")
}

// toJSON takes from room no more than v's size as JSON, so that a result that holds one part many times over is not built in full.
func toJSON(v ref.Val, room *int) (value.Value, error) {
	if *room--; *room < 0 {
		return nil, ErrTooLarge
	}
	switch v := v.(type) {
	case object:
		return v.source, nil
	case list:
		return v.source, nil
	case traits.Mapper:
		return objectToJSON(v, room)
	case traits.Lister:
		items := value.Array{}
		for each := v.Iterator(); each.HasNext() == types.True; {
			*room-- // the comma or bracket after it
			item, err := toJSON(each.Next(), room)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return items, nil
	case types.Bytes:
		if base64.StdEncoding.EncodedLen(len(v)) > *room {
			return nil, ErrTooLarge
		}
	}
	scalar, err := scalarToJSON(v)
	if *room -= max(len(value.Text(scalar))-1, 0); *room < 0 {
		return nil, ErrTooLarge
	}
	return scalar, err
}

// objectToJSON sorts the keys, since CEL's maps have no order.
func objectToJSON(m traits.Mapper, room *int) (value.Value, error) {
	members := value.Object{}
	for each := m.Iterator(); each.HasNext() == types.True; {
		key := each.Next()
		name, ok := key.(types.String)
		if !ok {
			return nil, errors.New("the keys of a JSON object must be strings")
		}
		*room -= len(name) + len(`"":,`)
		member, err := toJSON(m.Get(key), room)
		if err != nil {
			return nil, err
		}
		members = append(members, value.Member{Key: string(name), Value: member})
	}
	slices.SortFunc(members, func(a, b value.Member) int { return cmp.Compare(a.Key, b.Key) })
	return members, nil
}

func scalarToJSON(v ref.Val) (value.Value, error) {
	switch v := v.(type) {
	case types.Null:
		return value.Null{}, nil
	case types.Bool:
		return value.Bool(v), nil
	case types.String:
		return value.String(v), nil
	case types.Int:
		return value.Int(int64(v)), nil
	case types.Uint:
		return value.Number(strconv.FormatUint(uint64(v), 10)), nil
	case bigNumber:
		return value.Number(v), nil
	case types.Double:
		return double(float64(v))
	case types.Bytes:
		return value.String(base64.StdEncoding.EncodeToString(v)), nil
	case types.Timestamp:
		return value.String(v.UTC().Format(time.RFC3339Nano)), nil
	case types.Duration:
		return value.String(v.String()), nil
	}
	return nil, fmt.Errorf("JSON has nothing for a value of type %s", v.Type().TypeName())
}

// double writes 2.0 with its point, so that the next expression reads a double again: CEL does not add an int to one.
func double(f float64) (value.Value, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil, errors.New("its result is not a finite number")
	}
	text := value.Text(value.Float(f))
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return value.Number(text), nil
}
