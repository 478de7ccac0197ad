package usercode

import (
	"strings"
	"sync"

	"github.com/skepdb/skep/engine/function"
)

const hiveFunctions = "org.apache.hadoop.hive.ql.udf."

// builtinClassNames lists Hive's classes for its built-ins by how their names start, as rest-of-name:function.
var builtinClassNames = map[string]string{
	"generic.GenericUDF": `
		Abs:abs AddMonths:add_months AesDecrypt:aes_decrypt AesEncrypt:aes_encrypt ArrayContains:array_contains
		ArrayDistinct:array_distinct ArrayExcept:array_except ArrayIntersect:array_intersect ArrayJoin:array_join
		ArrayMax:array_max ArrayMin:array_min ArrayRemove:array_remove ArraySlice:array_slice ArrayUnion:array_union
		AssertTrue:assert_true BRound:bround Between:between Case:case Cbrt:cbrt Ceil:ceil
		CharacterLength:character_length Array:array Coalesce:coalesce Lag:lag Lead:lead Concat:concat ConcatWS:concat_ws
		CurrentAuthorizer:current_authorizer CurrentCatalog:current_catalog CurrentDatabase:current_database
		CurrentDate:current_date CurrentGroups:current_groups CurrentSchema:current_schema
		CurrentTimestamp:current_timestamp CurrentUser:current_user Date:to_date DateAdd:date_add DateDiff:datediff
		DateFormat:date_format DateSub:date_sub DatetimeLegacyHybridCalendar:datetime_legacy_hybrid_calendar
		Decode:decode Deserialize:deserialize Elt:elt Encode:encode EnforceConstraint:enforce_constraint
		EpochMilli:to_epoch_milli ExtractUnion:extract_union Factorial:factorial Field:field Floor:floor
		FormatNumber:format_number FromUnixTime:from_unixtime FromUtcTimestamp:from_utc_timestamp Greatest:greatest
		Hash:hash If:if InFile:in_file Index:index InitCap:initcap Instr:instr JsonRead:json_read LTrim:ltrim
		LastDay:last_day Least:least Length:length Levenshtein:levenshtein LikeAll:likeall LikeAny:likeany Locate:locate
		LoggedInUser:logged_in_user Lower:lower Lpad:lpad Map:map MapKeys:map_keys MapValues:map_values
		MonthsBetween:months_between MurmurHash:murmur_hash NamedStruct:named_struct NextDay:next_day Nullif:nullif
		OPDivide:/ OPEqual:= OPEqualNS:<=> OPEqualOrGreaterThan:>= OPEqualOrLessThan:<= OPFalse:isfalse OPGreaterThan:>
		OPLessThan:< OPMinus:- OPMod:% OPMultiply:* OPNotEqual:!= OPNotFalse:isnotfalse OPNotNull:isnotnull
		OPNotTrue:isnottrue OPNull:isnull OPPlus:+ OPTrue:istrue OctetLength:octet_length PosMod:pmod Power:power
		Printf:printf Quarter:quarter Quote:quote RTrim:rtrim Reflect:reflect Reflect2:reflect2 RegExp:rlike Round:round
		Rpad:rpad Sentences:sentences Sha2:sha2 Size:size SortArray:sort_array SortArrayByField:sort_array_by
		Soundex:soundex Split:split StringToMap:str_to_map Struct:struct SubstringIndex:substring_index
		SurrogateKey:surrogate_key ToUnixTimeStamp:to_unix_timestamp
		ToUtcTimestamp:to_utc_timestamp Translate:translate Trim:trim Trunc:trunc TypeOf:typeof Union:create_union
		UnixTimeStamp:unix_timestamp Upper:upper When:when WidthBucket:width_bucket`,
	"generic.GenericUDAF": `
		Average:avg CollectList:collect_list CollectSet:collect_set
		ContextNGrams:context_ngrams Correlation:corr Count:count Covariance:covar_pop CovarianceSample:covar_samp
		CumeDist:cume_dist DenseRank:dense_rank FirstValue:first_value HistogramNumeric:histogram_numeric
		LastValue:last_value Max:max Min:min NTile:ntile PercentRank:percent_rank PercentileApprox:percentile_approx
		PercentileCont:percentile_cont PercentileDisc:percentile_disc Rank:rank RowNumber:row_number Std:std
		StdSample:stddev_samp Sum:sum Variance:variance VarianceSample:var_samp nGrams:ngrams`,
	"generic.GenericUDTF": `
		Explode:explode JSONTuple:json_tuple ParseUrlTuple:parse_url_tuple PosExplode:posexplode
		ReplicateRows:replicate_rows Stack:stack`,
	"xml.UDFXPath": `
		Boolean:xpath_boolean Double:xpath_number Float:xpath_float Integer:xpath_int Long:xpath_long Short:xpath_short
		String:xpath_string`,
	"xml.GenericUDF": `
		XPath:xpath`,
	"UDF": `
		Acos:acos Ascii:ascii Asin:asin Atan:atan Base64:base64 Bin:bin BuildVersion:buildversion Chr:chr Conv:conv
		Cos:cos Cosh:cosh Crc32:crc32 DateFloorDay:floor_day DateFloorHour:floor_hour DateFloorMinute:floor_minute
		DateFloorMonth:floor_month DateFloorQuarter:floor_quarter DateFloorSecond:floor_second DateFloorWeek:floor_week
		DateFloorYear:floor_year DayOfMonth:day DayOfWeek:dayofweek Degrees:degrees E:e Exp:exp FindInSet:find_in_set
		Hex:hex Hour:hour Json:get_json_object Like:like Ln:ln Log:log Log10:log10 Log2:log2 Md5:md5 Minute:minute
		Month:month OPBitAnd:& OPBitNot:~ OPBitOr:| OPBitShiftLeft:shiftleft OPBitShiftRight:shiftright
		OPBitShiftRightUnsigned:shiftrightunsigned OPBitXor:^ OPLongDivide:div PI:pi ParseUrl:parse_url Radians:radians
		Rand:rand RegExpExtract:regexp_extract RegExpReplace:regexp_replace Repeat:repeat Replace:replace Reverse:reverse
		Second:second Sha1:sha1 Sign:sign Sin:sin Sinh:sinh Space:space Sqrt:sqrt Substr:substr Tan:tan Tanh:tanh UUID:uuid
		Unbase64:unbase64 Unhex:unhex Version:version WeekOfYear:weekofyear Year:year`,
	"UDAF": `
		Percentile:percentile`,
}

// builtinClasses gives the name of the built-in that each class implements.
var builtinClasses = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for prefix, entries := range builtinClassNames {
		for entry := range strings.FieldsSeq(entries) {
			class, name, _ := strings.Cut(entry, ":")
			names[hiveFunctions+prefix+class] = name
		}
	}
	return names
})

// builtinOf returns the built-in that stands for a class of Hive's, and needs no JVM, or nil.
func builtinOf(class string) *function.Func {
	name := builtinClasses()[class]
	builtin := function.Lookup(name)
	if builtin == nil {
		return nil
	}
	renamed := *builtin
	renamed.Bind = func(c *function.Call) (function.Binding, error) {
		c.Name = name
		return builtin.Bind(c)
	}
	return &renamed
}
