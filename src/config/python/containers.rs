//! The ways in which Python changes lists, sets and dictionaries.
//!
//! Each function returns `None` if only Python could tell the result.

use serde_json::Value;

use super::text;

pub fn item_mut<'v>(container: &'v mut Value, key: &Value) -> Option<&'v mut Value> {
    match container {
        Value::Object(entries) => entries.get_mut(&text(key)?),
        Value::Array(items) => items.get_mut(usize::try_from(key.as_u64()?).ok()?),
        _ => None,
    }
}

pub fn set_item(container: &mut Value, key: &Value, value: Value) -> Option<()> {
    match container {
        Value::Object(entries) => {
            entries.insert(text(key)?, value);
        }
        _ => *item_mut(container, key)? = value,
    }
    Some(())
}

/// The methods of lists, sets and dictionaries that change them.
pub fn call_method(value: &mut Value, method: &str, arguments: Vec<Value>) -> Option<()> {
    match (method, &mut *value, &arguments[..]) {
        ("extend" | "update", _, _) => {
            for addition in arguments {
                extend(value, addition)?;
            }
        }
        ("append" | "add", Value::Array(items), [item]) => items.push(item.clone()),
        ("insert", Value::Array(items), [index, item]) => {
            let index = usize::try_from(index.as_u64()?).ok()?;
            items.insert(index.min(items.len()), item.clone());
        }
        ("remove" | "discard", Value::Array(items), [item]) => {
            if let Some(index) = items.iter().position(|other| other == item) {
                items.remove(index);
            }
        }
        ("pop", Value::Object(entries), [key, ..]) => {
            entries.remove(&text(key)?);
        }
        ("setdefault", Value::Object(entries), [key, default]) => {
            entries.entry(text(key)?).or_insert_with(|| default.clone());
        }
        _ => return None,
    }
    Some(())
}

/// `value += addition`. What is added to an unknown list or dictionary is the known part of it.
pub fn extend(value: &mut Value, addition: Value) -> Option<()> {
    match (value, addition) {
        (Value::String(left), Value::String(right)) => left.push_str(&right),
        (Value::Array(left), Value::Array(right)) => left.extend(right),
        (Value::Object(left), Value::Object(right)) => left.extend(right),
        (unknown @ Value::Null, addition @ (Value::Array(_) | Value::Object(_))) => *unknown = addition,
        _ => return None,
    }
    Some(())
}
